/* A compiled scenario: its bound settings and its assets. Worlds copy the settings' structs, which their components
 * also keep their state in, and share all else. Once its first world has been built, nothing in it changes. */
#pragma once

#include "agents/assets.h"
#include "scenario/scenario.h"

#include <stdatomic.h>

struct ThrongModel {
    atomic_size_t users; /* the host, and each world */
    Memory memory;
    Arena arena;
    const char *file;
    Part root;
    struct Extension *extensions;
    ScriptSearch scripts;
    bool interprets_scripts;
    const Peers *peers;

    /* The world that checked it, still without agents, for the first throng_world_start that would build the same. */
    _Atomic(ThrongWorld *) spare;

    Assets assets;
    const char **measure_names, **measure_definitions;
    int measure_count;
    ThrongInfo info;
    bool is_checked; /* a world has been built from it */
};

/* Bound, but not yet checked: its first world does that. NULL on failure. */
ThrongModel *model_bind(const ThrongScenario *scenario, const ThrongOptions *options, Error *error);

void model_release(ThrongModel *model);

static inline uint64_t model_seed(const ThrongModel *model) {
    return (uint64_t)((const ScenarioSettings *)model->root.config)->seed;
}
