/* Choosing what to show of a world that has no edges. */
#pragma once

#include "draw/camera.h"

/* Grows the box to hold a frame's agents and figures. A few strays far from a crowd are left out. */
void framing_add_frame(Box *box, const SceneView *scene, const FrameView *frame);

/* The same for obstacles, lights and maps. */
void framing_add_scenery(Box *box, const SceneView *scene);

/* With a margin all round, and some size in every direction. */
Box framing_pad(Box content, const SceneView *scene);

/* Turns the content of an animation's frames into what each shows: one box for all, or, where the content travels so
 * far that it would be lost in that, a box that glides after it. False if memory ran out. */
bool framing_steady(Box *boxes, size_t count, const SceneView *scene);
