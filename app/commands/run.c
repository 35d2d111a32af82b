/* `run` and `resume`. */
#include "base/parallel.h"
#include "flags/scenario_flags.h"
#include "run/runner.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char *plural(double count) { return count == 1 ? "" : "s"; }

static void print_measure(const char *name, const char *ending, int width, double value) {
    printf("  %s%-*s  ", name, width - (int)strlen(name), ending);
    if (isnan(value))
        printf("undefined\n");
    else
        printf("%.*g\n", value == floor(value) ? 15 : 6, value);
}

static void print_for_people(const Runner *runner) {
    ThrongInfo run = *throng_world_info(runner->world);
    int64_t steps = throng_world_steps(runner->world);
    const char *why = runner->ending == ENDING_STOPPED       ? " (the stop condition was reached)"
                      : runner->ending == ENDING_INTERRUPTED ? " (interrupted)"
                      : run.has_stop_condition               ? " (the stop condition was not reached)"
                                                             : "";
    printf("%zu agent%s after %" PRId64 " step%s%s, seed %" PRIu64 "\n", run.agents, plural((double)run.agents), steps,
           plural((double)steps), why, run.seed);
    int width = 0;
    for (int i = 0; i < run.measure_count; i++) width = (int)fmax(width, (double)strlen(run.measures[i]));
    const WindowState *window = &runner->recorder.at.window;
    if (window->count) width += (int)strlen(WINDOW_SD);
    for (int i = 0; i < run.measure_count; i++) {
        print_measure(run.measures[i], "", width, runner->measures[i]);
        if (!window->count) continue;
        print_measure(run.measures[i], WINDOW_MEAN, width, window_mean(&window->tallies[i]));
        print_measure(run.measures[i], WINDOW_SD, width, window_sd(&window->tallies[i]));
    }
    double speed = summary_speed(runner);
    printf("%.3f s, %.*f%s agent-steps/s (%s, %d thread%s", runner->step_seconds, speed < 1e6 ? 0 : 1,
           speed < 1e6 ? speed : speed / 1e6, speed < 1e6 ? "" : " million", run.simd, run.threads,
           plural(run.threads));
    if (runner->peers) printf(" on each of %d ranks", runner->peers->count);
    printf(")\ndigest %016" PRIx64 "\n", runner->digest);
    if (runner->out)
        printf("recorded in %s%s\n", runner->out,
               runner->ending == ENDING_INTERRUPTED ? "; `throng resume` continues it" : "");
}

static void print_summary(const Call *call, const Runner *runner) {
    if (peers_rank(runner->peers)) return;
    progress_clear();
    fflush(stderr);
    bool as_json = flag_given(call, "--json");
    Text json = {0};
    if (as_json) summary_add_json(&json, runner, NULL);
    fputs(text_string(&json), stdout);
    text_free(&json);
    if (!as_json && !flag_given(call, "--quiet")) print_for_people(runner);
}

static bool read_window(Call *call, Window *window, Error *error) {
    int64_t steps[2] = {0, THRONG_LAST_STEP};
    if (!flag_given(call, "--window"))
        return !flag_given(call, "--every") || fail(error, THRONG_BAD_INPUT, "`--every` needs a `--window` to sample");
    return window_flag_read(call, steps, error) && window_read(window, steps, flag_integer(call, "--every", 0), error);
}

/* Without the name of a scenario it resumes the run in `out`. */
static bool carry_out(Call *call, const char *name, const char *out, Error *error) {
    double started_at = clock_seconds();
    if (flag_given(call, "--json")) console_buffer_stderr();
    if (!ranks_join(call, out, error)) return false;
    Console console;
    console_open(&console, call, "steps");
    Client client = client_from(&console.client);
    if (flag_given(call, "--json")) client.options.context = stderr;
    Runner runner = runner_for(&client, out);
    runner.started_at = started_at;
    if (flag_given(call, "--force")) runner.replacing = REPLACE_RESULTS;
    ThrongScenario *scenario = NULL;
    bool is_read = !name || (read_window(call, &runner.window, error) && scenario_open(call, name, &scenario, error));
    bool done = name ? peers_agree(client.peers, is_read, error) && runner_start(&runner, scenario, error)
                     : runner_resume(&runner, flag_integer(call, "--steps", -1), error);
    done = done && runner_finish(&runner, error);
    if (done) print_summary(call, &runner);
    runner_close(&runner);
    throng_scenario_destroy(scenario);
    return done;
}

static bool run(Call *call, Error *error) {
    return carry_out(call, call->operands.items[0], flag_text(call, "--out"), error);
}

static bool resume(Call *call, Error *error) { return carry_out(call, NULL, call->operands.items[0], error); }

const Command run_command = {
    .name = "run",
    .operands = "SCENARIO",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "run a scenario and print its measures",
    .details = "SCENARIO is a .yaml or .json file, a .bzz script, an .argos experiment or the name of an example. "
               "Without `--out` the run writes no file of its own. With it, the same command again finishes a run that "
               "was cut short. Under mpirun the world is split among the ranks.",
    .flags = (const Flag[]){{"--out", FLAG_TEXT, "DIR", "record the run in this directory"},
                            {"--force", FLAG_SWITCH, NULL, "replace what Throng wrote in DIR before"},
                            {"--window", FLAG_TEXT, "FROM[:TO]",
                             "also give each measure's mean and standard deviation over these steps"},
                            {"--every", FLAG_INTEGER, "N",
                             "sample the window every N steps (default: `record.measures`, or 1)", .min = 1,
                             .max = INFINITY},
                            {"--json", FLAG_SWITCH, NULL, "print the summary as one JSON object"},
                            {"--quiet", FLAG_SWITCH, NULL, "show no progress and no summary for people"},
                            {0}},
    .takes_scenario = true,
    .run = run,
};

const Command resume_command = {
    .name = "resume",
    .operands = "RUN",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "continue a recorded run from its checkpoint",
    .details = "The run and its files end as if it had never stopped. The directory is all that it needs.",
    .flags = (const Flag[]){{"--steps", FLAG_INTEGER, "N", "the new total of steps", .max = INFINITY},
                            {"--threads", FLAG_INTEGER, "N", "how many threads to use", .min = 1, .max = MAX_THREADS},
                            {"--allow-io", FLAG_SWITCH, NULL, "let scripts read and write files anywhere"},
                            {"--json", FLAG_SWITCH, NULL, "print the summary as one JSON object"},
                            {"--quiet", FLAG_SWITCH, NULL, "show no progress and no summary for people"},
                            {0}},
    .run = resume,
};
