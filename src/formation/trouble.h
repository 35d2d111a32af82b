/* Warnings about teams whose answer is right but is unlikely to be what was meant. */
#pragma once

#include "formation/solver.h"

/* `warned` has a byte per part, zero at first, so that each trouble of each team is told once. */
void warn_of_trouble(const Solver *solver, uint8_t *warned, const Log *log);
