/* The scenarios that are not YAML. Each reader makes the ordinary settings tree, in the scenario's arena. */
#pragma once

#include "scenario/scenario.h"

typedef Node *ScenarioReader(ThrongScenario *scenario, const char *text, Error *error);

/* An ARGoS experiment. What it assumes or leaves out, it says in the scenario's log. */
Node *argos_read(ThrongScenario *scenario, const char *text, Error *error);

/* The scenario that a Buzz script stands for when it is run on its own. */
Node *bare_script_read(ThrongScenario *scenario, const char *text, Error *error);
