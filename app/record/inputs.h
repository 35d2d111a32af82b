/* A scenario and the files that it reads, held in memory: they may lie in the very directory that is to be replaced. */
#pragma once

#include "record/directory.h"

#include <stdint.h>

#define SCENARIO_FILE "scenario.yaml"

typedef struct Input {
    const char *name, *bytes;
    size_t size;
} Input;

/* The copies, and last the resolved scenario, so that a directory that has it has them all. */
typedef struct Inputs {
    Input *files;
    int count;
} Inputs;

bool inputs_gather(const ThrongScenario *scenario, Arena *arena, Inputs *inputs, Error *error);

/* Whether a script may write files. It can from its first line on, so its folder must be there before its world. */
bool inputs_open_files(const Inputs *inputs);

/* Creates a directory for the inputs and for the files in `outputs`, which ends with NULL, and writes the inputs. */
bool inputs_store(const Inputs *inputs, Directory *directory, const char *path, DirectoryKind kind,
                  const char *const *outputs, bool force, Error *error);
