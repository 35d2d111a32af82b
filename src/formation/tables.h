/* The structs that the tables of parts, links and pins fill in. */
#pragma once

#include "formation/section.h"

typedef struct PointsSettings {
    const char *file;
    const Node *list;
} PointsSettings;

typedef struct PartSettings {
    SystemSettings system;
    int shape;
    int64_t count;
    double radius, stiffness;
    Part points;
    const Node *lost;
    bool close_gaps;
} PartSettings;

typedef struct EndSettings {
    const Node *part, *matrix;
    int end;
    int64_t member;
    Vector offset;
} EndSettings;

typedef struct LinkSettings {
    Parts ends;
    double weight;
} LinkSettings;

typedef struct PinSettings {
    EndSettings end;
    const Node *target;
    int64_t point;
    double weight;
} PinSettings;

/* A team's points, from a list or a file, into the stage's arena. */
bool points_read(const Part *points, Stage *stage, PlanPart *team, Error *error);
