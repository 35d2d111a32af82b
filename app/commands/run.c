#include "commands/runner.h"
#include "commands/scenario_flags.h"

static bool run(Call *call, Error *error) {
    Runner runner = {.options = scenario_options(call),
                     .out = flag_text(call, "--out"),
                     .force = flag_given(call, "--force"),
                     .quiet = flag_given(call, "--quiet"),
                     .started_at = console_clock()};
    bool as_json = flag_given(call, "--json");
    if (as_json) runner.options.context = stderr;
    ThrongScenario *scenario;
    if (!scenario_open(call, call->operands.items[0], &scenario, error)) return false;
    console_catch_signals();
    bool done = runner_start(&runner, scenario, scenario_file_access(call), error) && runner_finish(&runner, error);
    if (done) summary_print(&runner, as_json);
    runner_close(&runner);
    throng_scenario_destroy(scenario);
    return done;
}

const Command run_command = {
    .name = "run",
    .operands = "SCENARIO",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "run a scenario and print its measures",
    .details = "SCENARIO is a .yaml or .json file, a .bzz script, an .argos experiment or the name of an example. "
               "Without `--out` the run writes no file of its own.",
    .flags = (const Flag[]){{"--out", FLAG_TEXT, "DIR", "record the run in this directory"},
                            {"--force", FLAG_SWITCH, NULL, "replace what Throng wrote in DIR before"},
                            {"--json", FLAG_SWITCH, NULL, "print the summary as one JSON object"},
                            {"--quiet", FLAG_SWITCH, NULL, "show no progress and no summary for people"},
                            {0}},
    .takes_scenario = true,
    .run = run,
};
