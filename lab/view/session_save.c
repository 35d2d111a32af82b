/* Writing a watched run, with the changes made by hand, as a scenario that repeats it. */
#include "view/notes.h"
#include "view/session.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define HEADING "Saved at step "

static bool is_opening_setting(const HandChange *change) { return change->step == 0 && !path_is_gesture(change->path); }

static bool has_failed(const Run *run) { return throng_world_progress(run->world) == THRONG_FAILED; }

/* A change made after N steps came before the scenario's own events of that step. */
static bool write_changes(ThrongScenario *scenario, const Run *run, bool as_settings, Error *error) {
    const HandChange *changes = run->changes;
    for (size_t i = 0; as_settings && i < run->change_count; i++)
        if (is_opening_setting(&changes[i]) && throng_scenario_set(scenario, changes[i].path, changes[i].value, error))
            return false;
    for (size_t i = run->change_count; i--;) {
        if (as_settings && is_opening_setting(&changes[i])) continue;
        if (throng_scenario_schedule(scenario, changes[i].step, changes[i].path, changes[i].value, error)) return false;
    }
    return true;
}

static ThrongModel *compile_run(const Session *session, bool as_settings, Error *error) {
    const Run *run = session->run;
    char steps[24];
    snprintf(steps, sizeof steps, "%" PRId64, throng_world_steps(run->world) + has_failed(run));
    ThrongScenario *copy;
    ThrongModel *model = NULL;
    if (!throng_scenario_copy(session->scenario, &copy, error) && write_changes(copy, run, as_settings, error) &&
        !(run->passed_stop && throng_scenario_set(copy, "stop_when", "null", error)) &&
        !throng_scenario_set(copy, "steps", steps, error))
        throng_model_compile(copy, NULL, &model, error);
    throng_scenario_destroy(copy);
    return model;
}

/* 0 if there is none. */
static uint64_t digest_after_a_step(ThrongModel *model, uint64_t seed) {
    ThrongWorld *world = NULL;
    const bool has_stepped = !throng_world_start(model, seed, NULL, &world, NULL) && !throng_world_step(world, NULL);
    const uint64_t digest = has_stepped ? throng_world_digest(world) : 0;
    throng_world_destroy(world);
    return digest;
}

/* A scenario that reads files may run scripts, and a trial of those could write files. */
static bool is_worth_trying_as_settings(const Run *run, const ThrongResolved *resolved) {
    for (size_t i = 0; i < run->change_count && !resolved->file_count; i++)
        if (is_opening_setting(&run->changes[i])) return true;
    return false;
}

/* Changes before the first step are better as settings, which `--set` can replace. A setting may also shape the
 * start, as an event cannot, so both are tried. NULL unless they agree. */
static const ThrongResolved *resolve_as_settings(const Session *session, ThrongModel *with_events, uint64_t seed) {
    const ThrongResolved *resolved = NULL;
    ThrongModel *model = compile_run(session, true, &(Error){0});
    const uint64_t digest = model ? digest_after_a_step(model, seed) : 0;
    if (digest && digest == digest_after_a_step(with_events, seed))
        throng_model_resolve(model, seed, THRONG_PATHS_ABSOLUTE, &resolved, NULL);
    throng_model_destroy(model);
    return resolved;
}

/* The scenario's own opening comment, without the heading of an earlier save. */
static void add_purpose(Text *text, const char *name) {
    json_t *purpose = describe_purpose(name);
    const char *words = purpose ? json_string_value(purpose) : "";
    if (!strncmp(words, HEADING, strlen(HEADING))) {
        words += strcspn(words, ".");
        words += strspn(words, ". ");
    }
    if (*words) text_printf(text, "# %s\n", words);
    json_decref(purpose);
}

static const char *with_heading(const Session *session, const char *yaml, Arena *arena, Error *error) {
    const Run *run = session->run;
    Text text = {0};
    text_printf(&text, "# " HEADING "%" PRId64, throng_world_steps(run->world));
    if (has_failed(run))
        text_add(&text, ", where the run failed.\n");
    else
        text_printf(&text, ", with digest %016" PRIx64 ".\n", throng_world_digest(run->world));
    add_purpose(&text, session->name);
    const char *whole = text.failed ? NULL : arena_printf(arena, "%s%s", text_string(&text), yaml);
    text_free(&text);
    return whole ? whole : null_no_memory(error);
}

const char *session_save(Session *session, Arena *arena, Error *error) {
    if (session->run->is_restored) {
        (void)fail(error, THRONG_BAD_INPUT, "no scenario repeats a run that went on from a snapshot; restart it first");
        return NULL;
    }
    const uint64_t seed = throng_world_info(session->run->world)->seed;
    const ThrongResolved *with_events = NULL, *with_settings = NULL;
    const char *yaml = NULL;
    ThrongModel *model = compile_run(session, false, error);
    if (model && !throng_model_resolve(model, seed, THRONG_PATHS_ABSOLUTE, &with_events, error)) {
        if (is_worth_trying_as_settings(session->run, with_events))
            with_settings = resolve_as_settings(session, model, seed);
        yaml = with_heading(session, (with_settings ? with_settings : with_events)->yaml, arena, error);
    }
    throng_free(with_settings);
    throng_free(with_events);
    throng_model_destroy(model);
    return yaml;
}
