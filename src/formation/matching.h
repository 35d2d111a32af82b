/* Pairs two sets of points, nearest first. */
#pragma once

#include "base/memory.h"

typedef struct PointSet {
    const double (*points)[3];
    int count;
} PointSet;

/* As if the nearest pair were taken out again and again, with ties going to the lowest numbers; but in about
 * n log n. Gives each of `from` its partner in `to`, or -1. False if memory ran out. */
bool match_nearest_first(const Memory *memory, PointSet from, PointSet to, int *partners);
