/* Each allocation of a tour through the whole API fails in turn, on small scenarios that between them use every part
 * of the library. The call must say so and nothing may leak; a world that survives must go on as if it had not. */
#include <stddef.h>

/* These arenas take the place of the library's, so that their blocks can be done without. */
static size_t largest_block;
#define LARGEST_BLOCK_BYTES largest_block
#include "base/arena.c" // NOLINT(bugprone-suspicious-include)

#include "base/hash.h"
#include "support/worlds.h"

#include <execinfo.h>
#include <limits.h>

enum { MAX_AGENTS = 200, MAX_CALLS = 50000, CALLERS = 8 };

typedef struct Tour {
    const char *path, *const *measures;
    uint64_t *sites; /* if not NULL, gets a hash of each allocation's callers */
    ThrongOptions options;
    long calls, blocks;
    long first_failing, last_failing;
    ThrongScenario *scenario;
    ThrongWorld *world;
    const void *snapshot;
    size_t snapshot_size;
    uint64_t digest;
    ThrongError error;
} Tour;

static uint64_t hash_callers(void) {
    void *callers[CALLERS];
    uint64_t hash = 0;
    for (int i = backtrace(callers, CALLERS); i--;) hash = hash_add(hash, (uintptr_t)callers[i]);
    return hash;
}

static void *ration(void *context, void *block, size_t size) {
    Tour *tour = context;
    if (size && tour->sites && tour->calls < MAX_CALLS) tour->sites[tour->calls] = hash_callers();
    if (size && ++tour->calls >= tour->first_failing && tour->calls <= tour->last_failing) return NULL;
    tour->blocks += !block - !size;
    if (size) return realloc(block, size);
    free(block);
    return NULL;
}

static void ignore_line(void *context UNUSED, ThrongLogKind kind UNUSED, const char *line UNUSED) {}

static void crowd(void *context UNUSED, const ThrongAgent *agent, float vector[3]) {
    vector[0] = (float)throng_agent_neighbors(agent)->count / 100;
}

static void census(void *context UNUSED, const ThrongAgent *robot, ThrongCall *call) {
    throng_call_give_integer(call, "near", (int32_t)throng_agent_neighbors(robot)->count);
    throng_call_give_text(call, "got.text", throng_call_text(call, 0, "a.b"));
}

/* ---- The stops of the tour. One that fails can be made again. ---- */

typedef ThrongStatus Stop(Tour *tour);

static ThrongStatus load(Tour *t) { return throng_scenario_load(t->path, &t->options, &t->scenario, &t->error); }
static ThrongStatus check(Tour *t) { return throng_scenario_check(t->scenario, &t->options, &t->error); }
static ThrongStatus scale(Tour *t) { return throng_scenario_scale(t->scenario, 12, &t->error); }
static ThrongStatus create(Tour *t) { return throng_world_create(t->scenario, &t->options, &t->world, &t->error); }
static ThrongStatus step(Tour *t) { return throng_world_step(t->world, &t->error); }
static ThrongStatus set_dt(Tour *t) { return throng_world_set(t->world, "dt", "1 / 8", &t->error); }
static ThrongStatus add(Tour *t) { return throng_world_add(t->world, 0, 1, &(Vec){1, -1}, NULL, 0, NULL, &t->error); }
static ThrongStatus drop(Tour *t) { return throng_world_remove(t->world, 0, 1, &(uint32_t){0}, &t->error); }
static ThrongStatus save(Tour *t) {
    return throng_world_snapshot(t->world, &t->snapshot, &t->snapshot_size, &t->error);
}

static ThrongStatus parse(Tour *t) {
    return throng_scenario_parse("groups: {a: {count: 3, start: {size: [2, 2]}}}", NULL, &t->options, &t->scenario,
                                 &t->error);
}

static ThrongStatus set_path(Tour *t) {
    return throng_scenario_set(t->scenario, "targets.extra.at", "[1, 2]", &t->error);
}

static ThrongStatus add_target(Tour *t) { return throng_scenario_set(t->scenario, "targets.extra", "{}", &t->error); }

static ThrongStatus add_behavior(Tour *t) {
    return throng_scenario_add_behavior(t->scenario, "crowd", crowd, NULL, &t->error);
}

static ThrongStatus add_function(Tour *t) {
    return throng_scenario_add_function(t->scenario, "echo", census, NULL, &t->error);
}

static ThrongStatus add_sensor(Tour *t) {
    return throng_scenario_add_sensor(t->scenario, "census", census, NULL, &t->error);
}

static ThrongStatus read_and_write(Tour *t) {
    Vec places[MAX_AGENTS];
    ThrongStatus status = THRONG_OK;
    for (int group = throng_world_group_count(t->world); group-- && !status;)
        status = throng_world_read(t->world, group, THRONG_POSITION, places, 0, &t->error);
    return status ? status : throng_world_write(t->world, 0, THRONG_POSITION, places, 0, &t->error);
}

static ThrongStatus query(Tour *t) {
    const ThrongNeighbors *found;
    return throng_world_query(t->world, THRONG_ALL_GROUPS, (float[3]){0}, 9, &found, &t->error);
}

static ThrongStatus move_target(Tour *t) {
    return throng_world_move_target(t->world, "pointer", 1, &(Vec){1, 1}, &(Vec){1, 0}, 0, &t->error);
}

static ThrongStatus measure(Tour *t) {
    ThrongStatus status = THRONG_OK;
    for (const char *const *name = t->measures; *name && !status; name++)
        status = throng_world_measure(t->world, *name, &(double){0}, &t->error);
    return status;
}

static ThrongStatus restore(Tour *t) {
    ThrongWorld *restored;
    ThrongStatus status =
        throng_world_restore(t->scenario, &t->options, t->snapshot, t->snapshot_size, &restored, &t->error);
    if (!status) throng_world_destroy(t->world), t->world = restored;
    return status;
}

static ThrongStatus steer(Tour *t) {
    const Vec actions[MAX_AGENTS] = {{0.1f, 0.2f}};
    return throng_world_steer(t->world, 0, actions, 0, &t->error);
}

static ThrongStatus copy_world(Tour *t) {
    ThrongWorld *copy;
    ThrongStatus status = throng_world_copy(t->world, &t->options, &copy, &t->error);
    throng_world_destroy(copy);
    return status;
}

static ThrongStatus digest(Tour *t) {
    t->digest = throng_world_digest(t->world);
    return t->digest ? THRONG_OK : THRONG_NO_MEMORY;
}

/* Takes a result and releases it, unless an earlier call has failed. */
#define TAKE(Type, call)                                                                                               \
    do {                                                                                                               \
        Type result = NULL;                                                                                            \
        if (!status) status = (call);                                                                                  \
        throng_free(result);                                                                                           \
    } while (0)

static ThrongStatus look(Tour *t) {
    ThrongStatus status = THRONG_OK;
    TAKE(const ThrongScene *, throng_world_scene(t->world, &result, &t->error));
    TAKE(const ThrongFrame *, throng_world_frame(t->world, THRONG_ID_ORDER, &result, &t->error));
    TAKE(const ThrongTopic *, throng_world_settings(t->world, &result, &t->error));
    TAKE(const ThrongEvent *const *, throng_world_events(t->world, &result, &t->error));
    TAKE(const ThrongPairs *, throng_world_pairs(t->world, 0, 0, 9, 0, &result, &t->error));
    TAKE(const ThrongPairs *, throng_world_pairs(t->world, 0, 0, 9, 2, &result, &t->error));
    if (throng_world_info(t->world)->agents)
        TAKE(const char *, throng_world_describe_agent(t->world, 1, &result, &t->error));
    return status;
}

static ThrongStatus examine(Tour *t) {
    ThrongScenario *copy;
    ThrongModel *model = NULL;
    ThrongStatus status = throng_scenario_copy(t->scenario, &copy, &t->error);
    if (!status) status = throng_scenario_set(copy, "formation", "{parts: {p: {count: 2}}}", &t->error);
    if (!status) status = throng_scenario_schedule(copy, 1, "dt", "2", &t->error);
    if (!status) status = throng_model_compile(copy, &t->options, &model, &t->error);
    TAKE(const ThrongResolved *, throng_model_resolve(model, 2, THRONG_PATHS_OF_COPIES, &result, &t->error));
    TAKE(const char *const *, throng_scenario_keys(copy, "groups", &result, &t->error));
    TAKE(const ThrongSolution *, throng_scenario_solve(copy, &t->options, 0, &result, &t->error));
    TAKE(const ThrongCatalog *, throng_catalog(&t->options, &result, &t->error));
    throng_model_destroy(model);
    throng_scenario_destroy(copy);
    return status;
}

static Stop *const FULL_TOUR[] = {load, add_behavior, add_function, add_sensor,  create,         step,   step,  step,
                                  drop, add,          query,        move_target, read_and_write, set_dt, steer, measure,
                                  look, save,         restore,      step,        digest,         NULL};
static Stop *const BUILDING_TOUR[] = {parse,  add_target, set_path,   scale,  check, examine,
                                      create, step,       copy_world, digest, NULL};

/* ---- Failing ---- */

static bool has_failed(const Tour *tour) { return tour->world && throng_world_progress(tour->world) == THRONG_FAILED; }

/* A host may still look at a world that has failed, or go on calling by mistake. */
static void poke(Tour *tour) {
    Stop *const stops[] = {measure, digest, read_and_write, query, save, add, drop, move_target, set_dt};
    tour->last_failing = 0;
    for (size_t i = 0; i < COUNT_OF(stops); i++) assert_int_not_equal(stops[i](tour), THRONG_NO_MEMORY);
    assert_int_equal(step(tour), THRONG_RUN_FAILED);
}

/* Gives the number of allocations. With `stays_out`, all fail from the first until the call returns. */
static long take_tour(Tour *tour, Stop *const *stops, long failing, bool stays_out, uint64_t *expected) {
    *tour = (Tour){tour->path,
                   tour->measures,
                   tour->sites,
                   {sizeof tour->options, 1, NULL, ration, ignore_line, tour},
                   .first_failing = failing,
                   .last_failing = stays_out ? LONG_MAX : failing};
    for (Stop *const *stop = stops; *stop && !has_failed(tour); stop++) {
        bool had_failed = tour->calls >= failing;
        ThrongStatus status = (*stop)(tour);
        if (!had_failed && tour->calls >= failing) {
            require(status == THRONG_NO_MEMORY, "allocation %ld, at stop %td, gave status %d: %s", failing,
                    stop - stops, status, status ? tour->error.message : "");
            if (!tour->world || stays_out) break;
            status = has_failed(tour) ? THRONG_OK : (*stop)(tour);
        }
        require(!status, "failing allocation %ld, stop %td: %s", failing, stop - stops, tour->error.message);
    }
    long calls = tour->calls;
    if (!*expected) *expected = tour->digest;
    require(!tour->digest || tour->digest == *expected, "failing allocation %ld changes the run", failing);
    if (has_failed(tour)) poke(tour);
    throng_world_destroy(tour->world);
    throng_scenario_destroy(tour->scenario);
    require(tour->blocks == 0, "failing allocation %ld leaks %ld blocks", failing, tour->blocks);
    return calls;
}

static bool is_new_site(const uint64_t *sites, long call) {
    for (long earlier = 0; earlier < call; earlier++)
        if (sites[earlier] == sites[call]) return false;
    return true;
}

/* First every allocation that a host sees. Then, since an arena's block hides the many that it serves and any of them
 * may be the one to need the next, those too: once for each chain of callers. */
static void fail_each(const char *name, Stop *const *stops, const char *const *measures) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, SOURCE_DIR "/tests/library/small/%s", name);
    Tour tour = {path, measures};
    uint64_t expected = 0;
    largest_block = 32 << 20;
    long calls = take_tour(&tour, stops, LONG_MAX, false, &expected), site_count = 0;
    assert_true(calls > 0 && expected);
    for (long failing = 1; failing <= calls; failing++) {
        take_tour(&tour, stops, failing, false, &expected);
        if (tour.world && failing % 5 == 0) take_tour(&tour, stops, failing, true, &expected);
    }

    static uint64_t sites[MAX_CALLS];
    largest_block = 0;
    tour.sites = sites;
    long small_calls = take_tour(&tour, stops, LONG_MAX, false, &expected);
    assert_in_range(small_calls, calls, MAX_CALLS);
    tour.sites = NULL;
    for (long call = 0; call < small_calls; call++)
        if (is_new_site(sites, call)) take_tour(&tour, stops, call + 1, false, &expected), site_count++;
    print_message("%ld allocations; without blocks %ld, from %ld chains of callers\n", calls, small_calls, site_count);
}

#define MEASURES(...) ((const char *const[]){__VA_ARGS__, NULL})

TEST(building) { fail_each("", BUILDING_TOUR, MEASURES("a.count")); }

TEST(a_flock) {
    fail_each("flock.yaml", FULL_TOUR,
              MEASURES("birds.milling", "birds.box_ratio", "birds.irregularity", "birds.neighbors", "birds.spacing",
                       "atoms.psi6", "atoms.failed", "atoms.largest_cluster", "lure.gyration"));
}

TEST(living_groups) { fail_each("life.yaml", FULL_TOUR, MEASURES("sheep.births", "sheep.energy", "wolves.catches")); }

TEST(robots) { fail_each("robots.yaml", FULL_TOUR, MEASURES("robots.turns.mean", "robots.bytes_queued")); }
TEST(an_argos_experiment) { fail_each("arena.argos", FULL_TOUR, MEASURES("pointer.count")); }
TEST(a_task) { fail_each("task.yaml", FULL_TOUR, MEASURES("world.score")); }

TEST(a_medium_with_maps) {
    fail_each("medium.yaml", FULL_TOUR,
              MEASURES("walkers.clusters", "walkers.occupancy", "walkers.gyration", "medium.excited"));
}

TEST(formations) {
    fail_each("formation.yaml", FULL_TOUR, MEASURES("formation.gap", "formation.a.scale", "drones.tracking_error"));
    fail_each("diffusion.yaml", FULL_TOUR, MEASURES("formation.energy"));
}
