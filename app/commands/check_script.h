/* `throng check` for a Buzz script. */
#pragma once

#include "commands/command.h"

bool check_script(const Call *call, const char *path, Error *error);
