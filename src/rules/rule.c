/* From a rule's settings to its kernel and its requests. */
#include "rules/rule.h"

#include "fields/field.h"
#include "life/life.h"
#include "rules/source.h"

const Setting rule_settings[] = {
    {SETTING(Rule, let, NODE), NULL, "named expressions for this rule, in any order", .form = "map", .live = true},
    {SETTING(Rule, steer, NODE), NULL, "the behaviour's vector", .form = "expression", .live = true},
    {SETTING(Rule, set, NODE), NULL, "for each variable, its next value", .form = "map", .live = true},
    {SETTING(Rule, rate, NODE), NULL, "for each variable, its derivative: it grows by that times `dt`", .form = "map",
     .live = true},
    {SETTING(Rule, noise, NODE), NULL,
     "for each variable, a strength: it grows by that times the root of `dt` times a normal draw", .form = "map",
     .live = true},
    {SETTING(Rule, deposit, NODE), NULL, "for each field, the amount that the agent adds to it in a unit of time",
     .form = "map", .live = true},
    {SETTING(Rule, die_when, NODE), NULL, "the agent goes at the end of a step in which this holds",
     .form = "expression", .live = true},
    {SETTING(Rule, over, CHOICE), "neighbors",
     "what reductions run over: other agents, or the nearest point of each obstacle and wall",
     .choices = (const char *const[]){[OVER_NEIGHBORS] = "neighbors", [OVER_OBSTACLES] = "obstacles", NULL}},
    {0},
};

bool rule_attach(Component *behavior, Error *error) {
    Rule *rule = behavior->self;
    Stage *stage = behavior->stage;
    if (rule->over == OVER_OBSTACLES) {
        rule->surfaces = ARENA_NEW(&stage->arena, SurfacePoints, stage->threads);
        if (!rule->surfaces) return fail_no_memory(error);
    }
    ColumnSpec doomed = {".doomed", .is_scratch = true};
    return !rule->die_when || (life_make_mortal(behavior->group, error) &&
                               component_add_own_column(behavior, doomed, &rule->doom_column, error));
}

void rule_live(Component *behavior) {
    const Rule *rule = behavior->self;
    Group *group = behavior->group;
    if (!rule->die_when) return;
    const float *doomed = group_floats(group, rule->doom_column);
    uint32_t *dying = group_words(group, group->dying_column);
    for (size_t agent = 0; agent < group->count; agent++) dying[agent] |= doomed[agent] != 0;
    group->has_dying = true;
}

void rule_release(Component *behavior) {
    const Rule *rule = behavior->self;
    for (int i = 0; rule->surfaces && i < behavior->stage->threads; i++) {
        memory_free(behavior->stage->memory, rule->surfaces[i].points);
        memory_free(behavior->stage->memory, rule->surfaces[i].planes);
    }
}

/* ---- Compiling ---- */

typedef struct Compiling {
    Component *behavior;
    Arena *arena;
    ExpressionScope *scope;
    Output *outputs;
    Effect *effects;
    int count;
    Error *error;
} Compiling;

static const char *path_of(const Compiling *compiling, const char *key, const Node *entry) {
    const char *rule = compiling->behavior->part->path;
    return entry ? arena_printf(compiling->arena, "%s.%s.%s", rule, key, entry->key)
                 : arena_printf(compiling->arena, "%s.%s", rule, key);
}

static Output *add_output(Compiling *compiling, const Node *source, const char *path, Wanted wanted, Effect effect) {
    Output *output = &compiling->outputs[compiling->count];
    compiling->effects[compiling->count++] = effect;
    return output_parse(compiling->arena, compiling->scope, source, path, wanted, output, compiling->error) ? output
                                                                                                            : NULL;
}

/* A suspended rule changes nothing, so it leaves the variable to any other. */
static bool claim_variable(const Compiling *compiling, Variable *variable, const Node *entry, bool sets) {
    if (!component_is_active(compiling->behavior)) return true;
    if (sets && variable->setter)
        return fail_at(compiling->error, entry->key_at, "`%s` is also set by the rule `%s`; only their rates can add",
                       entry->key, variable->setter->part->name);
    variable->column->spec.is_buffered = true;
    if (sets)
        variable->setter = compiling->behavior;
    else
        variable->growth_row = 0;
    return true;
}

static bool add_changes(Compiling *compiling, const Node *map, const char *key, int kind) {
    for (const Node *entry = map ? map->first : NULL; entry; entry = entry->next) {
        Variable *variable = state_variable(compiling->behavior->group, entry, compiling->error);
        if (!variable || !claim_variable(compiling, variable, entry, kind == EFFECT_SET)) return false;
        bool is_vector = variable->column->spec.width == PER_AXIS;
        Wanted wanted = is_vector && kind != EFFECT_NOISE ? WANT_VECTOR : WANT_NUMBER;
        Output *output = add_output(compiling, entry, path_of(compiling, key, entry), wanted, (Effect){kind, variable});
        if (!output) return false;
        if (kind == EFFECT_NOISE &&
            !expression_as_noise(compiling->scope, &output->quantity, is_vector, output->path, compiling->error))
            return false;
    }
    return true;
}

static bool add_deposits(Compiling *compiling, const Node *map) {
    for (const Node *entry = map ? map->first : NULL; entry; entry = entry->next) {
        Field *field = stage_find_field(compiling->behavior->stage, entry->key, entry->key_at, compiling->error);
        if (!field || !field_check_writable(field, entry->key_at, compiling->error)) return false;
        Effect effect = {EFFECT_DEPOSIT, .field = field};
        if (!add_output(compiling, entry, path_of(compiling, "deposit", entry), WANT_NUMBER, effect)) return false;
    }
    return true;
}

static bool add_outputs(Compiling *compiling, const Rule *rule) {
    if (!add_changes(compiling, rule->set, "set", EFFECT_SET) ||
        !add_changes(compiling, rule->rate, "rate", EFFECT_RATE) ||
        !add_changes(compiling, rule->noise, "noise", EFFECT_NOISE) || !add_deposits(compiling, rule->deposit))
        return false;
    if (rule->steer &&
        !add_output(compiling, rule->steer, path_of(compiling, "steer", NULL), WANT_VECTOR, (Effect){EFFECT_STEER}))
        return false;
    if (!rule->die_when) return true;
    if (!rule->doom_column)
        return fail_at(
            compiling->error, rule->die_when->at,
            "`%s` started without a `die_when`, so it cannot get one in mid-run; start it with `die_when: 0`",
            compiling->behavior->part->name);
    Output *output =
        add_output(compiling, rule->die_when, path_of(compiling, "die_when", NULL), WANT_NUMBER, (Effect){EFFECT_DIE});
    return output && expression_as_condition(compiling->scope, &output->quantity, compiling->error);
}

/* Each setting is warned of once, however often the rule is configured. */
static void warn_of_idle_settings(const Component *behavior, bool has_reductions) {
    static const char unreduced[] = "reduction such as `sum`";
    Rule *rule = behavior->self;
    const NeighborRule *base = &rule->base;
    const Behavior *shared = behavior->self;
    bool scales = shared->weight_expression || (shared->weight != 0 && shared->weight != 1);
    const struct {
        const char *key;
        bool is_idle;
        const char *lacking;
    } settings[] = {
        {"radius", !has_reductions && !isnan(base->sighted.radius), unreduced},
        {"view", !has_reductions && !isnan(base->sighted.view), unreduced},
        {"groups", !has_reductions && base->groups, unreduced},
        {"nearest", !has_reductions && base->nearest != UNSET, unreduced},
        {"over", !has_reductions && rule->over == OVER_OBSTACLES, unreduced},
        {"weight", !rule->steer && scales, "`steer` to scale"},
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (!settings[i].is_idle || rule->warnings & 1U << i || !behavior->stage->log.write) continue;
        rule->warnings |= 1U << i;
        warn_at(&behavior->stage->log, part_at(behavior->part, settings[i].key),
                "`%s` has no effect, since `%s` has no %s", settings[i].key, behavior->part->name, settings[i].lacking);
    }
}

static int entry_count(const Node *map) { return map ? map->count : 0; }

static bool compile(Component *behavior, Error *error) {
    Rule *rule = behavior->self;
    Stage *stage = behavior->stage;
    Arena *arena = &stage->plan;
    if (!source_check_map(rule->set, "set", error) || !source_check_map(rule->rate, "rate", error) ||
        !source_check_map(rule->noise, "noise", error) || !source_check_map(rule->deposit, "deposit", error))
        return false;
    int count = entry_count(rule->set) + entry_count(rule->rate) + entry_count(rule->noise) +
                entry_count(rule->deposit) + !!rule->steer + !!rule->die_when;
    if (!count)
        return fail_at(error, part_at(behavior->part, ""),
                       "`%s` does nothing: give it a `steer`, `set`, `rate`, `noise`, `deposit` or `die_when`",
                       behavior->part->name);
    NameScope *names = ARENA_NEW(arena, NameScope, 1);
    Output *outputs = ARENA_NEW(arena, Output, count);
    rule->effects = ARENA_NEW(arena, Effect, count);
    if (!names || !outputs || !rule->effects) return fail_no_memory(error);
    *names = (NameScope){stage, arena, behavior->group, rule->reach.watches, .folds_parameters = true};
    ExpressionNames all = names_of(names);
    Compiling compiling = {behavior, arena, expression_scope(arena, &all, error), outputs, rule->effects, 0, error};
    if (!compiling.scope || !lets_define(arena, compiling.scope, rule->let, behavior->part->path, error) ||
        !add_outputs(&compiling, rule))
        return false;
    warn_of_idle_settings(behavior, expression_has_reductions(compiling.scope));
    KernelRequest request = {names, compiling.scope, outputs, count, stage->threads, rule->over == OVER_NEIGHBORS};
    rule->kernel = kernel_compile(request, error);
    return rule->kernel;
}

/* ---- Whom it sees ---- */

/* The radius may be NaN, until it is known that the rule has reductions. */
static bool find_reach(Component *behavior, Error *error) {
    Rule *rule = behavior->self;
    if (rule->over == OVER_NEIGHBORS) return request_for_expressions(behavior, &rule->reach, error);
    const char *key = rule->base.groups ? "groups" : "nearest";
    if (rule->base.groups || rule->base.nearest != UNSET)
        return fail_at(error, part_at(behavior->part, key), "a rule that is `over: obstacles` cannot have `%s`", key);
    return request_begin(behavior, &rule->reach, error);
}

static bool request_common_sums(Component *behavior, Error *error) {
    Rule *rule = behavior->self;
    const LaneProgram *program = rule->kernel->program;
    rule->requests = ARENA_NEW(&behavior->stage->plan, const Request *, program->reach_count);
    if (!rule->requests) return fail_no_memory(error);
    for (int reach = 0; reach < program->reach_count; reach++) {
        Request request = rule->reach;
        for (int i = 0; i < program->sum_count; i++)
            if (program->sums[i].reach == reach) request.wanted |= WANT(program->sums[i].kind);
        const Expression *limit = program->reaches[reach];
        double radius = limit ? expression_evaluate(limit, NULL, NULL) : INFINITY; /* its parameters are folded */
        if (!request.wanted || !(radius >= 0)) continue;
        request.radius = fminf(request.radius, fmaxf((float)radius, COINCIDENT));
        if (!request_submit(behavior, request, &rule->requests[reach], error)) return false;
    }
    return true;
}

static bool request_pairs(Component *behavior, Error *error) {
    Rule *rule = behavior->self;
    Stage *stage = behavior->stage;
    const LaneHandles *inputs = &rule->kernel->program->neighbor_inputs;
    rule->planes = kernel_neighbor_planes(rule->kernel, rule->reach.watches, &stage->plan);
    if (!rule->planes) return fail_no_memory(error);
    FOR_GROUPS (group, stage)
        for (int i = 0; rule->reach.watches[group - stage->groups] && i < inputs->count; i++)
            group->is_heading_watched |=
                rule->planes[(group - stage->groups) * inputs->count + i] == group->heading_column;
    Request request = rule->reach;
    request.has_own_pass = true;
    return request_submit(behavior, request, &rule->request, error);
}

static bool equip_workers(Rule *rule, Stage *stage) {
    const LaneProgram *program = rule->kernel->program;
    size_t groups = program->has_pairs ? (size_t)stage->group_count : 0;
    rule->workers = ARENA_NEW(&stage->plan, RuleWorker, stage->threads);
    for (int i = 0; rule->workers && i < stage->threads; i++) {
        RuleWorker *worker = &rule->workers[i];
        worker->sums = ARENA_NEW(&stage->plan, const void *, program->sum_count);
        worker->neighbors = ARENA_NEW(&stage->plan, LaneNeighbors, groups);
        worker->inputs = ARENA_NEW(&stage->plan, const float *, groups * program->neighbor_inputs.count);
        if (!worker->sums || !worker->neighbors || !worker->inputs) return false;
    }
    return rule->workers;
}

bool rule_configure(Component *behavior, Error *error) {
    Rule *rule = behavior->self;
    if (!find_reach(behavior, error) || !compile(behavior, error)) return false;
    if (!equip_workers(rule, behavior->stage)) return fail_no_memory(error);
    if (component_is_active(behavior)) kernel_run_each_step(rule->kernel);
    const LaneProgram *program = rule->kernel->program;
    if (!program->has_pairs && !program->sum_count) return true;
    if (isnan(rule->reach.radius))
        return fail_at(error, part_at(behavior->part, ""),
                       "`%s` needs a `radius`, which may be `all`, or a `sight` for the group `%s`",
                       behavior->part->name, behavior->group->name);
    if (rule->over == OVER_OBSTACLES) return true;
    return program->has_pairs ? request_pairs(behavior, error) : request_common_sums(behavior, error);
}
