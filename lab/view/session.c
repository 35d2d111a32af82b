#include "view/session.h"

#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { PATH_BYTES = 512 };

/* ---- Runs ---- */

static void keep_line(void *context, ThrongLogKind kind, const char *line) {
    Run *run = context;
    LogRing *log = &run->log;
    if (kind == THRONG_LOG_WARNING) client_warn(run->client, "%s", line);
    packet_clip(log->lines[log->count++ % LOG_LINES], LOG_LINE_BYTES, line);
}

static void run_destroy(Run *run) {
    if (!run) return;
    if (run->world) throng_world_finish(run->world, NULL);
    throng_world_destroy(run->world);
    throng_free(run->scene);
    memory_free(NULL, run->changes);
    arena_free(&run->arena);
    memory_free(NULL, run);
}

static bool run_begin(Run *run, Error *error) {
    const ThrongInfo *info = throng_world_info(run->world);
    return !throng_world_scene(run->world, &run->scene, error) &&
           history_start(&run->history, info->measures, info->measure_count, &run->arena, error);
}

static ThrongStatus make_world(const Session *session, uint64_t seed, const ThrongOptions *options, ThrongWorld **world,
                               Error *error) {
    const Text *snapshot = session->snapshot;
    if (snapshot)
        return throng_world_restore(session->scenario, options, text_string(snapshot), snapshot->length, world, error);
    return throng_world_start(session->model, seed, options, world, error);
}

static Run *run_create(const Session *session, uint64_t seed, Error *error) {
    Run *run = memory_alloc(NULL, 1, sizeof *run);
    if (!run) return null_no_memory(error);
    run->client = session->client;
    run->is_restored = session->snapshot;
    ThrongOptions options = session->client->options;
    options.log = keep_line;
    options.context = run;
    if (!make_world(session, seed, &options, &run->world, error) && run_begin(run, error)) return run;
    run_destroy(run);
    return NULL;
}

static bool run_set(Run *run, const char *path, const char *value, Error *error) {
    const HandChange change = {throng_world_steps(run->world), arena_copy(&run->arena, path),
                               arena_copy(&run->arena, value)};
    if (!change.path || !change.value || !RESERVE(NULL, run->changes, run->change_capacity, run->change_count + 1))
        return fail_no_memory(error);
    if (throng_world_set(run->world, path, value, error)) return false;
    run->changes[run->change_count++] = change;
    return true;
}

/* The value that a hand last gave a path, or NULL. */
static const char *last_change(const HandChange *changes, size_t count, const char *path) {
    for (size_t i = count; i--;)
        if (!strcmp(changes[i].path, path)) return changes[i].value;
    return NULL;
}

/* Only the last value of each is set; one that depends on another, as a least speed does, gets a second try. */
static void repeat_settings(Run *run, const HandChange *old, size_t count) {
    for (int pass = 0; pass < 2; pass++)
        for (const HandChange *change = old; change < old + count; change++)
            if (!path_is_gesture(change->path) && last_change(old, count, change->path) == change->value &&
                !last_change(run->changes, run->change_count, change->path))
                run_set(run, change->path, change->value, &(Error){0});
}

/* A setting's value as YAML; empty if it has none. */
static const char *value_in(const ThrongTopic *settings, const char *path) {
    for (int i = 0; settings && i < settings->setting_count; i++) {
        const ThrongSetting *setting = settings->settings[i];
        if (setting->value && !strcmp(setting->name, path)) return setting->value;
    }
    return "";
}

/* ---- Opening and reloading ---- */

/* The old run's seed, unless the files have changed theirs. */
static uint64_t choose_seed(const Session *session, const Session *old) {
    const uint64_t written = throng_model_info(session->model)->seed;
    return old && throng_model_info(old->model)->seed == written ? throng_world_info(old->run->world)->seed : written;
}

static bool load(Session *session, const char *name, const Session *old, Error *error) {
    const ThrongResolved *resolved;
    if (!(session->name = arena_copy(&session->arena, name))) return fail_no_memory(error);
    ThrongOptions options = session->client->options;
    options.log = NULL; /* the run gives the warnings */
    if (!watchlist_add(&session->files, name, error) ||
        !session->loader.load(session->loader.context, name, &session->scenario, error) ||
        throng_model_compile(session->scenario, &options, &session->model, error) ||
        throng_model_resolve(session->model, 0, THRONG_PATHS_AS_OPENED, &resolved, error))
        return false;
    bool watched = true;
    for (int i = 0; watched && i < resolved->file_count; i++)
        watched = !resolved->files[i]->path || watchlist_add(&session->files, resolved->files[i]->path, error);
    throng_free(resolved);
    if (watched) session->run = run_create(session, choose_seed(session, old), error);
    session->snapshot = NULL;
    return session->run && !throng_world_settings(session->run->world, &session->as_written, error);
}

/* Names each setting that the old run had from a hand, and the new one has not. */
static void list_dropped(Session *session, const Run *old) {
    const Run *run = session->run;
    Text dropped = {0};
    for (const HandChange *change = old->changes; change < old->changes + old->change_count; change++)
        if (!path_is_gesture(change->path) &&
            last_change(old->changes, old->change_count, change->path) == change->value &&
            !last_change(run->changes, run->change_count, change->path) &&
            strcmp(value_in(session->as_written, change->path), change->value) != 0)
            text_printf(&dropped, "%s`%s`", dropped.length ? ", " : "", change->path);
    if (dropped.length) session->dropped = arena_copy(&session->arena, dropped.bytes);
    text_free(&dropped);
}

/* A change is kept unless the files have changed that setting too. */
static void carry_over(Session *session, const Session *old) {
    const Run *run = old->run;
    HandChange *kept = memory_alloc(NULL, run->change_count + 1, sizeof *kept);
    size_t count = 0;
    for (const HandChange *change = run->changes; kept && change < run->changes + run->change_count; change++)
        if (!strcmp(value_in(old->as_written, change->path), value_in(session->as_written, change->path)))
            kept[count++] = *change;
    if (kept) repeat_settings(session->run, kept, count);
    memory_free(NULL, kept);
    list_dropped(session, run);
}

static bool replace(Session *session, const char *name, Session *old, Error *error) {
    Session fresh = {session->client, session->loader, session->snapshot};
    if (load(&fresh, name, old, error)) {
        if (old) carry_over(&fresh, old);
        session_close(session);
        *session = fresh;
        return true;
    }
    if (!session->name) session->name = arena_copy(&session->arena, name);
    watchlist_clear(&session->suspects);
    session->suspects = fresh.files;
    fresh.files = (Watchlist){0};
    watchlist_add_named(&session->suspects, error->message);
    session_close(&fresh);
    return false;
}

bool session_open(Session *session, const char *name, Error *error) { return replace(session, name, NULL, error); }

bool session_reload(Session *session, Error *error) {
    return replace(session, session->name, session->run ? session : NULL, error);
}

void session_close(Session *session) {
    throng_free(session->as_written);
    run_destroy(session->run);
    throng_model_destroy(session->model);
    throng_scenario_destroy(session->scenario);
    watchlist_clear(&session->files);
    watchlist_clear(&session->suspects);
    arena_free(&session->arena);
    *session = (Session){session->client, session->loader};
}

bool session_files_changed(Session *session) {
    const bool has_changed = watchlist_has_changed(&session->files);
    return watchlist_has_changed(&session->suspects) || has_changed;
}

bool session_restart(Session *session, uint64_t seed, bool keep_settings, Error *error) {
    Run *run = session->run;
    const uint64_t old_seed = throng_world_info(run->world)->seed;
    Arena old_arena = run->arena;
    HandChange *old_changes = run->changes;
    const size_t old_count = run->change_count;
    throng_free(run->scene);
    *run = (Run){.client = run->client, .world = run->world};
    const bool is_reset = !throng_world_reset(run->world, seed, error);
    const bool has_run = (is_reset || !throng_world_reset(run->world, old_seed, NULL)) && run_begin(run, error);
    if (has_run && keep_settings) repeat_settings(run, old_changes, old_count);
    memory_free(NULL, old_changes);
    arena_free(&old_arena);
    if (has_run) return is_reset;
    run_destroy(run);
    session->run = NULL;
    return false;
}

/* ---- Changes by hand ---- */

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && !strcmp(text + strlen(text) - strlen(end), end);
}

bool session_set(Session *session, const char *path, const char *value, Error *error) {
    if (run_set(session->run, path, value, error)) return true;
    if (!ends_with(path, ".body.min_speed") && !ends_with(path, ".body.max_speed")) return false;
    /* One limit of speed pushes the other along. */
    char both[PATH_BYTES];
    snprintf(both, sizeof both, "%.*sspeed", (int)(strlen(path) - strlen("min_speed")), path);
    return run_set(session->run, both, value, &(Error){0});
}

bool session_move_target(Session *session, const char *name, const char *at, Error *error) {
    static const char *const movers[] = {"waypoints", "follow"}; /* a target's place is the sum of these and `at` */
    Run *run = session->run;
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "targets.%s.at", name);
    bool moved = run_set(run, path, at, error);
    for (size_t i = 0; moved && i < COUNT_OF(movers); i++) {
        snprintf(path, sizeof path, "targets.%s.%s", name, movers[i]);
        const char *last = last_change(run->changes, run->change_count, path);
        if (last ? strcmp(last, "null") != 0 : *value_in(session->as_written, path))
            moved = run_set(run, path, "null", error);
    }
    return moved;
}

bool path_is_gesture(const char *path) {
    return !strncmp(path, "targets.pointer.", strlen("targets.pointer.")) || !strcmp(path, "medium.excite") ||
           strstr(path, ".behaviors.touch_seek.") || strstr(path, ".behaviors.touch_evade.");
}

const char *session_written(const Session *session, const char *path) { return value_in(session->as_written, path); }

/* A rule that started without a `die_when` cannot get one. */
bool session_offers(const Session *session, const char *path) {
    return !path_is_gesture(path) && (!ends_with(path, ".die_when") || *value_in(session->as_written, path));
}

static double group_setting(const ThrongTopic *live, const char *group, const char *name) {
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "groups.%s.%s", group, name);
    double value;
    return number_parse(value_in(live, path), &value) ? value : NAN;
}

/* Enough to turn an agent round in a dozen steps, or to outweigh its other wishes where steering is a velocity. */
static double touch_weight(Run *run, const ThrongGroupInfo *group) {
    Arena arena = {0};
    const ThrongTopic *live;
    throng_world_settings(run->world, &live, NULL);
    double speed = group_setting(live, group->name, "body.speed");
    if (!(speed > 0)) speed = group_setting(live, group->name, "body.max_speed");
    const char *measure = arena_printf(&arena, "%s.speed", group->name);
    if (!(speed > 0 && speed < 1e9) && measure) throng_world_measure(run->world, measure, &speed, NULL);
    if (!(speed > 0 && speed < 1e9)) speed = 1;
    throng_free(live);
    arena_free(&arena);
    return strcmp(group->body, "inertial") ? 2 * speed : speed / (6 * throng_world_info(run->world)->dt);
}

static bool wake(Run *run, const ThrongGroupInfo *group, const char *behavior, double strength, Error *error) {
    char path[PATH_BYTES], weight[32] = "0";
    snprintf(path, sizeof path, "groups.%s.behaviors.%s.weight", group->name, behavior);
    const char *last = last_change(run->changes, run->change_count, path);
    if ((last && strcmp(last, "0") != 0) == (strength > 0)) return true;
    if (strength > 0) number_snprintf(weight, sizeof weight, "%.3g", strength * touch_weight(run, group));
    return run_set(run, path, weight, error);
}

/* Nothing but their own rules keeps agents in an open world, so there a fright reaches only part of the way across. */
static bool limit_fright(Run *run, const ThrongGroupInfo *group, Error *error) {
    const ThrongScene *scene = run->scene;
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "groups.%s.behaviors.touch_evade.radius", group->name);
    if (!scene->has_size || scene->edges != THRONG_EDGES_OPEN || last_change(run->changes, run->change_count, path))
        return true;
    return run_set(run, path, number_text(fmin(scene->size[0], scene->size[1]) / 4).text, error);
}

bool session_touch(Session *session, const char *at, bool evade, double strength, Error *error) {
    Run *run = session->run;
    bool placed = !at;
    for (int g = 0; g < run->scene->group_count; g++) {
        const ThrongGroupInfo *group = run->scene->groups[g];
        if (group->occupies_cells) continue;
        if (!placed && !run_set(run, "targets.pointer.at", at, error)) return false;
        placed = true;
        if (at && evade && !limit_fright(run, group, error)) return false;
        if (!wake(run, group, "touch_seek", at && !evade ? strength : 0, error) ||
            !wake(run, group, "touch_evade", at && evade ? strength : 0, error))
            return false;
    }
    return true;
}
