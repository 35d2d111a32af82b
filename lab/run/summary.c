#include "run/runner.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

enum { SUMMARY_VERSION = 1 };

double summary_speed(const Runner *runner) {
    return runner->step_seconds > 0 ? runner->agent_steps / runner->step_seconds : 0;
}

static void add_measure(json_t *measures, const char *name, const char *ending, double value) {
    Text key = {0};
    text_printf(&key, "%s%s", name, ending);
    json_object_set_new(measures, text_string(&key), isfinite(value) ? json_real(value) : json_null());
    text_free(&key);
}

static json_t *measures_json(const Runner *runner, const ThrongInfo *run) {
    const WindowState *window = &runner->recorder.at.window;
    json_t *measures = json_object();
    for (int i = 0; i < run->measure_count; i++) add_measure(measures, run->measures[i], "", runner->measures[i]);
    for (size_t i = 0; i < window->count; i++) {
        add_measure(measures, run->measures[i], WINDOW_MEAN, window_mean(&window->tallies[i]));
        add_measure(measures, run->measures[i], WINDOW_SD, window_sd(&window->tallies[i]));
    }
    return measures;
}

/* NULL if none has fired. */
static json_t *events_json(const ThrongWorld *world) {
    const ThrongEvent *const *events;
    if (throng_world_events(world, &events, NULL)) return NULL;
    json_t *list = events[0] ? json_array() : NULL;
    for (const ThrongEvent *const *event = events; *event; event++)
        json_array_append_new(list, json_pack("{si sI ss}", "index", (*event)->index, "step",
                                              (json_int_t)(*event)->step, "actions", (*event)->actions));
    throng_free(events);
    return list;
}

void summary_add_json(Text *out, const Runner *runner, const Error *failure) {
    ThrongInfo run = *throng_world_info(runner->world);
    char digest[17];
    snprintf(digest, sizeof digest, "%016" PRIx64, runner->digest);
    /* clang-format off */
    json_t *summary = json_pack("{si ss ss sI sf sI sI ss? ss si si sf sf sf so so* so*}",
        "format_version", SUMMARY_VERSION,
        "throng_version", throng_version(),
        "status", ending_name(runner->ending),
        "steps", (json_int_t)throng_world_steps(runner->world),
        "time", throng_world_time(runner->world),
        "seed", (json_int_t)run.seed,
        "agents", (json_int_t)run.agents,
        "digest", failure ? NULL : digest,
        "simd", run.simd,
        "threads", run.threads,
        "ranks", peers_count(runner->peers),
        "setup_seconds", runner->setup_seconds,
        "step_seconds", runner->step_seconds,
        "agent_steps_per_second", summary_speed(runner),
        "measures", failure ? json_object() : measures_json(runner, &run),
        "events", events_json(runner->world),
        "error", failure ? json_string(failure->message) : NULL);
    /* clang-format on */
    char *text = summary ? json_dumps(summary, JSON_INDENT(2)) : NULL;
    if (text) text_printf(out, "%s\n", text);
    out->failed |= !text;
    free(text);
    json_decref(summary);
}
