/* A watched run as a scenario that repeats it. */
#include "view/notes.h"
#include "view/session.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MOST_FOLDED = 16 }; /* each costs a new world */

/* The changes to save, and the paths whose changes at step 0 are written as settings and not as events. */
typedef struct Saving {
    const Session *session;
    const HandChange *changes;
    size_t count;
    uint64_t seed;
    const char *folded[MOST_FOLDED];
    int folded_count;
} Saving;

static bool is_folded(const Saving *saving, const HandChange *change) {
    for (int i = 0; i < saving->folded_count && !change->step; i++)
        if (!strcmp(saving->folded[i], change->path)) return true;
    return false;
}

/* A change made after N steps came before the scenario's own events of that step. */
static bool write_changes(const Saving *saving, ThrongScenario *scenario, Error *error) {
    for (const HandChange *change = saving->changes; change < saving->changes + saving->count; change++)
        if (is_folded(saving, change) && throng_scenario_set(scenario, change->path, change->value, error))
            return false;
    for (size_t i = saving->count; i--;) {
        const HandChange *change = &saving->changes[i];
        if (!is_folded(saving, change) &&
            throng_scenario_schedule(scenario, change->step, change->path, change->value, error))
            return false;
    }
    return true;
}

static bool compile(const Saving *saving, int64_t steps, ThrongModel **model, Error *error) {
    ThrongScenario *copy;
    char number[24];
    snprintf(number, sizeof number, "%" PRId64, steps);
    const bool made =
        !throng_scenario_copy(saving->session->scenario, &copy, error) && write_changes(saving, copy, error) &&
        (!saving->session->run->passed_stop || !throng_scenario_set(copy, "stop_when", "null", error)) &&
        !throng_scenario_set(copy, "steps", number, error) && !throng_model_compile(copy, NULL, model, error);
    throng_scenario_destroy(copy);
    return made;
}

/* The digests before and after the first step, and the settings then. Runs that agree in these go on alike. */
static bool describe_start(const Saving *saving, Text *out) {
    /* A script must not write over the files of the run that is being watched. */
    const ThrongOptions options = {sizeof options, .threads = saving->session->client->options.threads,
                                   .output_folder = "/dev/null"};
    ThrongModel *model = NULL;
    ThrongWorld *world = NULL;
    const ThrongTopic *live = NULL;
    bool made =
        compile(saving, 1, &model, &(Error){0}) && !throng_world_start(model, saving->seed, &options, &world, NULL);
    if (made) text_printf(out, "%" PRIx64 "\n", throng_world_digest(world));
    made = made && !throng_world_step(world, NULL) && !throng_world_settings(world, &live, NULL);
    if (made) text_printf(out, "%" PRIx64 "\n", throng_world_digest(world));
    for (int i = 0; made && i < live->setting_count; i++)
        text_printf(out, "%s\n", live->settings[i]->value ? live->settings[i]->value : "");
    throng_free(live);
    throng_world_destroy(world);
    throng_model_destroy(model);
    return made && !out->failed;
}

/* An event at step 0 would override any edit of the setting, or `--set`. It stays one only if the setting would also
 * change how the run starts, as a speed does. */
static void fold_first_changes(Saving *saving) {
    Text wanted = {0};
    for (size_t i = 0, tries = 0; i < saving->count && !saving->changes[i].step && tries < MOST_FOLDED; i++) {
        const HandChange *change = &saving->changes[i];
        const bool repeats = i && !strcmp(change[-1].path, change->path);
        if (repeats || path_is_gesture(change->path) || is_folded(saving, change)) continue;
        if (!tries++ && !describe_start(saving, &wanted)) break;
        Text found = {0};
        saving->folded[saving->folded_count++] = change->path;
        if (!describe_start(saving, &found) || strcmp(found.bytes, wanted.bytes) != 0) saving->folded_count--;
        text_free(&found);
    }
    text_free(&wanted);
}

static void add_comments(Text *out, const Session *session, int64_t steps) {
    const Run *run = session->run;
    Text purpose = {0};
    text_printf(out, "# " SAVED_AT "%" PRId64, steps);
    if (run->failed_step)
        text_add(out, ", which fails.\n");
    else
        text_printf(out, ", with digest %016" PRIx64 ".\n", throng_world_digest(run->world));
    purpose_read(session->name, &purpose);
    if (purpose.length) text_printf(out, "# %s\n", purpose.bytes);
    text_free(&purpose);
}

const char *session_save(Session *session, Arena *arena, Error *error) {
    const Run *run = session->run;
    if (run->is_restored) {
        (void)fail(error, THRONG_BAD_INPUT, "no scenario repeats a run that went on from a snapshot; restart it first");
        return NULL;
    }
    const int64_t steps = run->failed_step ? run->failed_step : throng_world_steps(run->world);
    Saving saving = {session, run->changes, run->failed_step ? run->changes_before_failure : run->change_count,
                     throng_world_info(run->world)->seed};
    fold_first_changes(&saving);
    ThrongModel *model = NULL;
    const ThrongResolved *resolved = NULL;
    const char *yaml = NULL;
    if (compile(&saving, steps, &model, error) &&
        !throng_model_resolve(model, saving.seed, THRONG_PATHS_ABSOLUTE, &resolved, error)) {
        Text comments = {0};
        add_comments(&comments, session, steps);
        if (!comments.failed) yaml = arena_printf(arena, "%s%s", comments.bytes, resolved->yaml);
        if (!yaml) fail_no_memory(error);
        text_free(&comments);
    }
    throng_free(resolved);
    throng_model_destroy(model);
    return yaml;
}
