/* The parts of a view that are not arrays of numbers, as bytes. What is read points into those bytes and the arena. */
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "base/view.h"

/* `medium` gives only where the medium's cells lie. */
void put_scene(Text *out, const SceneView *scene, const Raster *medium);
bool get_scene(ByteReader *in, Arena *arena, SceneView *scene, Raster *medium);

void put_marks(Text *out, const FrameView *frame); /* nothing if there are none */
bool get_marks(ByteReader *in, Arena *arena, FrameView *frame);
