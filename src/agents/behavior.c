#include "agents/behavior.h"

#include "base/maths.h"

#include <string.h>

const Schema behavior_schema = {
    .name = "behavior",
    .shorthand = "weight",
    .settings =
        (const Setting[]){
            {SETTING(Behavior, weight, NUMBER), "1", "its share in the steering; 0 suspends it", .live = true},
            {0},
        },
};

const Schema sighted_schema = {
    .name = "sighted",
    .base = &behavior_schema,
    .settings =
        (const Setting[]){
            {SETTING(Sighted, radius, NUMBER), NULL, "how far it looks; the group's `sight` by default",
             ABOVE_UP_TO(0, 1e18), .live = true},
            {SETTING(Sighted, view, NUMBER), NULL,
             "the field of view in radians, or as `270 deg`; all round by default", ABOVE_UP_TO(0, 2 * PI),
             .live = true},
            {0},
        },
};

const Schema rule_schema = {
    .name = "rule",
    .base = &sighted_schema,
    .settings =
        (const Setting[]){
            {SETTING(Rule, groups, NODE), NULL, "the groups that it attends to; its own by default", .form = "names",
             .live = true},
            {0},
        },
};

bool request_begin(const Component *behavior, Request *request, Error *error) {
    const Sighted *sighted = behavior->self;
    double cosine = sighted->view < 2 * PI ? maths_cos(sighted->view / 2) : -2;
    *request = (Request){
        .radius = (float)number_or(sighted->radius, behavior->group->sight),
        .view_cosine = fabs(cosine) < 1e-12 ? 0 : (float)cosine,
        .watches = ARENA_NEW(&behavior->stage->plan, bool, behavior->stage->group_count),
    };
    return request->watches || fail_no_memory(error);
}

bool request_watch(const Component *behavior, Request *request, const Group *group, Location at, Error *error) {
    if (group->body->kind->on_lattice || behavior->group->body->kind->on_lattice)
        return fail_at(error, at, "`%s` does not work with walkers on the lattice", behavior->part->name);
    if (isnan(request->radius))
        return fail_at(error, part_at(behavior->part, ""), "`%s` needs a `radius`, or a `sight` for the group `%s`",
                       behavior->part->name, behavior->group->name);
    request->watches[group - behavior->stage->groups] = true;
    return true;
}

bool request_for_rule(const Component *behavior, unsigned wanted, Request *request, Error *error) {
    const Rule *rule = behavior->self;
    if (!request_begin(behavior, request, error)) return false;
    request->wanted = wanted;
    FOR_ITEMS (name, rule->groups) {
        Group *group;
        if (!stage_find(behavior->stage, name, &group, NULL, error) ||
            !request_watch(behavior, request, group, name->at, error))
            return false;
    }
    return rule->groups || request_watch(behavior, request, behavior->group, part_at(behavior->part, ""), error);
}

static bool can_share(const Request *a, const Request *b, int group_count) {
    return !a->law && !b->law && a->radius == b->radius && a->view_cosine == b->view_cosine &&
           !memcmp(a->watches, b->watches, group_count * sizeof *a->watches);
}

bool request_submit(const Component *behavior, Request request, const Request **submitted, Error *error) {
    *submitted = NULL;
    if (!component_is_active(behavior)) return true;
    Request **link = &behavior->group->requests;
    for (; *link && (*link)->radius >= request.radius; link = &(*link)->next)
        if (can_share(*link, &request, behavior->stage->group_count)) {
            (*link)->wanted |= request.wanted;
            *submitted = *link;
            return true;
        }
    Request *kept = ARENA_NEW(&behavior->stage->plan, Request, 1);
    if (!kept) return fail_no_memory(error);
    *kept = request;
    kept->next = *link;
    *submitted = *link = kept;
    return true;
}

bool request_coincident(const Component *behavior, Request of, const Request **submitted, Error *error) {
    return request_submit(behavior, (Request){WANT(SUM_COUNT), COINCIDENT, -2, of.watches}, submitted, error);
}

static void lay_out_rows(Group *group, int dimensions) {
    group->sum_rows = 0;
    for (Request *request = group->requests; request; request = request->next) {
        /* The kernel for the three flocking rules together also serves any two of their sums. */
        if (request->wanted & WANT(SUM_VELOCITY) || request->wanted == (WANT(SUM_COUNT) | WANT(SUM_OFFSET)))
            request->wanted |= WANT(SUM_COUNT) | WANT(SUM_OFFSET) | WANT(SUM_VELOCITY);
        for (Sum sum = 0; sum < SUM_KINDS; sum++) {
            request->rows[sum] = group->sum_rows;
            if (sum == SUM_LAW)
                group->sum_rows += request->law_rows;
            else if (request->wanted & WANT(sum))
                group->sum_rows += sum == SUM_COUNT ? 1 : dimensions;
        }
    }
}

static bool list_watches(Stage *stage, Group *group) {
    Watch **link = &group->watches;
    FOR_GROUPS (watched, stage) {
        Watch watch = {watched};
        for (const Request *request = group->requests; request; request = request->next)
            watch.count += request->watches[watched - stage->groups];
        if (!watch.count) continue;
        watch.requests = ARENA_NEW(&stage->plan, const Request *, watch.count);
        if (!watch.requests || !(*link = ARENA_NEW(&stage->plan, Watch, 1))) return false;
        int filled = 0;
        for (const Request *request = group->requests; request; request = request->next)
            if (request->watches[watched - stage->groups]) watch.requests[filled++] = request;
        **link = watch;
        link = &(*link)->next;
        group->needs_sorting = watched->needs_sorting = true;
    }
    return true;
}

/* A group mostly looks at itself, so its cells fit that. Failing that, they fit the nearest look to or from it. */
static float choose_cell(const Stage *stage, const Group *group) {
    float cell = (float)number_or(group->sight, INFINITY);
    FOR_GROUPS (watcher, stage)
        for (const Watch *watch = watcher->watches; watch; watch = watch->next) {
            if (watcher == group && watch->watched == group) return watch->requests[0]->radius;
            if (watcher == group || watch->watched == group) cell = fminf(cell, watch->requests[0]->radius);
        }
    return isinf(cell) ? 0 : cell;
}

bool requests_plan(Stage *stage, Error *error) {
    FOR_GROUPS (group, stage) {
        lay_out_rows(group, stage->space.box.dimensions);
        if (!list_watches(stage, group)) return fail_no_memory(error);
    }
    FOR_GROUPS (group, stage) {
        float cell = choose_cell(stage, group);
        if (cell == group->index.cell || cell == 0) continue;
        cell_index_set_cell(&group->index, cell);
        group->sorted = false;
    }
    return true;
}
