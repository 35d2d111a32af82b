/* The further numbers that components record for each agent. A group's components add theirs in turn. */
#pragma once

#include "agents/component.h"

/* For `describe_scene`. False if memory ran out. */
bool recorded_name(const Component *component, const char *name, Arena *arena, SceneView *scene);

/* For `describe_frame`: room for the values, in the frame's order. NULL if memory ran out. */
float *recorded_values(const Component *component, Arena *arena, FrameView *frame);
