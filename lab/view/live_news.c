/* What pages are told of a live run. */
#include "view/live.h"
#include "view/notes.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES_IN_FLIGHT = 3, LINES_AT_ONCE = 100, AGENT_LINES = 40 };

static const double FRAME_PERIOD = 1.0 / 90; /* under a screen's, which would beat against 60 steps a second */
static const double CROWD_FRAME_PERIOD = 1.0 / 32;
static const double FRAMES_SHARE = 0.1;
static const double DETAILS_PERIOD = 0.1;
static const char SCRIPT_ID[] = "\nscript id: "; /* in the state of a robot whose script knows it by another id */

static json_t *describe_setting(const ThrongSetting *setting) {
    int choices = 0;
    while (setting->choices && setting->choices[choices]) choices++;
    return json_pack("{so so so so so so so sb}", "path", packet_string(setting->name), "type",
                     packet_string(setting->type), "value", packet_string(setting->value), "help",
                     packet_string(setting->help), "choices",
                     choices ? packet_strings(setting->choices, choices) : json_null(), "min",
                     packet_number(setting->min), "max", packet_number(setting->max), "above_min", setting->above_min);
}

json_t *live_list_settings(const Live *live) {
    const ThrongTopic *all;
    json_t *list = json_array();
    if (throng_world_settings(live->session.run->world, &all, NULL)) return list;
    for (int i = 0; i < all->setting_count; i++)
        if (session_offers(&live->session, all->settings[i]->name))
            json_array_append_new(list, describe_setting(all->settings[i]));
    throng_free(all);
    return list;
}

/* Whether a later change at the same step set the same path. */
static bool is_overwritten(const Run *run, const HandChange *change) {
    for (const HandChange *later = change + 1; later < run->changes + run->change_count; later++) {
        if (later->step != change->step) break;
        if (!strcmp(later->path, change->path)) return true;
    }
    return false;
}

/* The newest changes by hand that the charts mark, which touches are not. */
static json_t *describe_marks(const Run *run) {
    json_t *marks = json_array();
    for (size_t i = run->change_count; i-- && json_array_size(marks) < MOST_MARKS;) {
        const HandChange *change = &run->changes[i];
        if (path_is_gesture(change->path) || is_overwritten(run, change)) continue;
        json_array_insert_new(marks, 0,
                              json_pack("{sI so}", "step", (json_int_t)change->step, "text",
                                        json_sprintf("%s = %s", change->path, change->value)));
    }
    return marks;
}

/* For each setting that a hand has changed, its value in the files. */
static json_t *describe_written(const Session *session) {
    const Run *run = session->run;
    json_t *written = json_object();
    for (size_t i = 0; i < run->change_count; i++) {
        const char *path = run->changes[i].path;
        if (!path_is_gesture(path) && !json_object_get(written, path))
            json_object_set_new(written, path, packet_string(session_written(session, path)));
    }
    return written;
}

static json_t *describe_status(const Live *live) {
    const Run *run = live->session.run;
    char digest[17] = "";
    if (!live->playing) snprintf(digest, sizeof digest, "%016" PRIx64, throng_world_digest(run->world));
    return json_pack("{ss sb so sb sb sI sI ss sI so sO so}", "type", "status", "playing", live->playing, "speed",
                     packet_number(live->speed), "stop_at_end", live->stop_at_end, "failed",
                     throng_world_progress(run->world) == THRONG_FAILED, "changes", (json_int_t)run->change_count,
                     "step", (json_int_t)throng_world_steps(run->world), "digest", digest, "culprit",
                     (json_int_t)live->culprit, "marks", describe_marks(run), "events", live->events, "written",
                     describe_written(&live->session));
}

static void send_run(Live *live, int page) {
    Audience *audience = &live->pages[page];
    Run *run = live->session.run;
    const ThrongInfo info = *throng_world_info(run->world);
    Arena arena = {0};
    Text packet = {0};
    const ThrongFrame *frame;
    Error error;
    const char *name = path_base_name(live->session.name);
    const char *title = live->has_gallery ? arena_copy_bytes(&arena, name, strcspn(name, ".")) : name;
    if (!throng_world_frame(run->world, THRONG_ANY_ORDER, &frame, &error))
        transport_send(live->transport, page, &packet,
                       json_pack("{ss so so sI so sb sb so so}", "type", "live", "scene",
                                 describe_scene(&packet, title, run->scene, frame), "seed",
                                 json_sprintf("%" PRIu64, info.seed), "planned_steps", (json_int_t)info.planned_steps,
                                 "measures", packet_strings(info.measures, info.measure_count), "same_scenario",
                                 audience->scenario == live->scenario, "has_gallery", live->has_gallery, "purpose",
                                 describe_purpose(live->session.name), "meanings", describe_meanings(&info)));
    else
        live_report(live, &error);
    throng_free(frame);
    arena_free(&arena);
    if (audience->scenario != live->scenario) audience->lens.aimed = audience->lens.has_chosen = false;
    audience->scenario = live->scenario;
    audience->rows = audience->log_lines = 0;
    audience->selected = -1;
    audience->frame = audience->details = (Chore){0};
}

static void send_frame(Live *live, int page) {
    Audience *audience = &live->pages[page];
    Run *run = live->session.run;
    const bool few = throng_world_info(run->world)->agents <= FEW_AGENTS;
    const double started = clock_seconds();
    Text packet = {0};
    const ThrongFrame *frame;
    Error error;
    if (!throng_world_frame(run->world, few ? THRONG_ID_ORDER : THRONG_ANY_ORDER, &frame, &error)) {
        transport_send(live->transport, page, &packet, describe_frame(&packet, run->scene, frame, &audience->lens));
        audience->undrawn++;
    } else {
        live_report(live, &error);
    }
    throng_free(frame);
    audience->details_stale = true;
    /* A frame must wait for a step to end, so the time that this one waited is made up for. */
    const double period = few ? FRAME_PERIOD : CROWD_FRAME_PERIOD;
    chore_done(&audience->frame, live, started, period - fmin(fmax(started - audience->frame.due, 0), period / 2),
               FRAMES_SHARE);
}

/* The lines of the log that are in the form "[STEP] ID: TEXT" with this ID. */
static json_t *describe_agent_log(const LogRing *log, long long id) {
    json_t *lines = json_array();
    for (uint64_t n = log->count; n && log->count - n < LOG_LINES && json_array_size(lines) < AGENT_LINES; n--) {
        const char *line = log->lines[(n - 1) % LOG_LINES], *after_step = strstr(line, "] ");
        char *end;
        if (line[0] == '[' && after_step && strtoll(after_step + 2, &end, 10) == id && *end == ':')
            json_array_insert_new(lines, 0, packet_string(line));
    }
    return lines;
}

/* The id by which an agent's script, and so the log and errors, know it. */
static long long script_id_in(const char *state, uint32_t id) {
    const char *own_id = state ? strstr(state, SCRIPT_ID) : NULL;
    return own_id ? strtoll(own_id + strlen(SCRIPT_ID), NULL, 10) : id;
}

static bool is_known_as(ThrongWorld *world, uint32_t id, long long script_id) {
    const char *state;
    const bool is_known = !throng_world_describe_agent(world, id, &state, NULL) && script_id_in(state, id) == script_id;
    throng_free(state);
    return is_known;
}

/* Rules and bodies speak of "agent 7 of `birds`". */
static int64_t agent_named_in(const char *message) {
    static const char before_id[] = " agent ", after_id[] = " of `";
    const char *named = strstr(message, before_id);
    char *end;
    const long long id = named ? strtoll(named + strlen(before_id), &end, 10) : -1;
    return named && !strncmp(end, after_id, strlen(after_id)) ? id : -1;
}

int64_t live_find_culprit(const Live *live, const Error *error) {
    static const char before_id[] = " (robot ";
    const Run *run = live->session.run;
    const char *named = strstr(error->message, before_id);
    if (!named) return agent_named_in(error->message);
    const long long script_id = strtoll(named + strlen(before_id), NULL, 10);
    const ThrongFrame *frame = NULL;
    int64_t culprit = -1;
    /* An agent without a script may have the very id that a script's robot is known by. */
    if (throng_world_info(run->world)->agents <= FEW_AGENTS)
        throng_world_frame(run->world, THRONG_ANY_ORDER, &frame, NULL);
    for (int g = 0; frame && g < run->scene->group_count; g++) {
        const ThrongGroupFrame *group = frame->groups[g];
        for (size_t i = 0; group->id && i < group->count; i++)
            if (group->id[i] != script_id && is_known_as(run->world, group->id[i], script_id)) culprit = group->id[i];
    }
    throng_free(frame);
    return culprit < 0 && is_known_as(run->world, (uint32_t)script_id, script_id) ? script_id : culprit;
}

static json_t *describe_agent(Run *run, uint32_t id) {
    const char *state;
    throng_world_describe_agent(run->world, id, &state, NULL);
    json_t *message = json_pack("{ss sI so so}", "type", "agent", "id", (json_int_t)id, "state", packet_string(state),
                                "log", describe_agent_log(&run->log, script_id_in(state, id)));
    throng_free(state);
    return message;
}

/* The charts, the log and the selected agent, which nobody can read at the rate of the frames. */
static void send_details(Live *live, int page) {
    Audience *audience = &live->pages[page];
    Run *run = live->session.run;
    const double started = clock_seconds();
    /* The last row that was sent may have been filled in since. */
    const size_t first = audience->thinnings == run->history.thinnings && audience->rows ? audience->rows - 1 : 0;
    Text packet = {0};
    transport_send(live->transport, page, &packet,
                   json_pack("{ss sI so}", "type", "measures", "first_row", (json_int_t)first, "table",
                             history_describe(&packet, &run->history, first)));
    audience->rows = run->history.row_count;
    audience->thinnings = run->history.thinnings;

    if (audience->log_lines < run->log.count) {
        json_t *lines = json_array();
        if (run->log.count - audience->log_lines > LINES_AT_ONCE) {
            json_array_append_new(lines, describe_gap(run->log.count - audience->log_lines - LINES_AT_ONCE));
            audience->log_lines = run->log.count - LINES_AT_ONCE;
        }
        while (audience->log_lines < run->log.count)
            json_array_append_new(lines, packet_string(run->log.lines[audience->log_lines++ % LOG_LINES]));
        transport_send(live->transport, page, NULL, json_pack("{ss so}", "type", "log", "lines", lines));
    }
    if (audience->selected >= 0)
        transport_send(live->transport, page, NULL, describe_agent(run, (uint32_t)audience->selected));
    audience->details_stale = false;
    chore_done(&audience->details, live, started, DETAILS_PERIOD, 0.02);
}

static bool is_new(const Live *live, const Audience *audience, News news) {
    return audience->heard[news] != live->versions[news];
}

/* Whether there is such news for the page, which is then taken to have had it. */
static bool take_news(Live *live, int page, News news) {
    const bool fresh = is_new(live, &live->pages[page], news);
    live->pages[page].heard[news] = live->versions[news];
    return fresh;
}

static void update_gallery(Live *live, int page) {
    Audience *audience = &live->pages[page];
    if (take_news(live, page, NEWS_RUN)) transport_send(live->transport, page, NULL, gallery_describe(&live->gallery));
    while (live->transport->is_idle(live->transport, page) && audience->previews < live->gallery.count)
        transport_send_copy(live->transport, page, &live->gallery.previews[audience->previews++]);
}

double live_update_page(Live *live, int page, double now) {
    Audience *audience = &live->pages[page];
    if (!live->transport->is_idle(live->transport, page)) return now + 0.005;
    const Error *problem = live->problem.status ? &live->problem : &live->file_problem;
    if (take_news(live, page, NEWS_PROBLEM))
        transport_send(live->transport, page, NULL, describe_problem(problem->status ? problem->message : NULL));
    if (!live_shows_run(live)) {
        if (!live->has_gallery) return INFINITY;
        update_gallery(live, page);
        return audience->previews < live->gallery.count ? now : INFINITY;
    }

    if (take_news(live, page, NEWS_RUN)) send_run(live, page);
    if (take_news(live, page, NEWS_SETTINGS))
        transport_send(live->transport, page, NULL,
                       json_pack("{ss sO}", "type", "settings", "settings", live->settings));
    const bool has_room = audience->undrawn < FRAMES_IN_FLIGHT;
    if (has_room && now >= audience->frame.due && take_news(live, page, NEWS_FRAME)) send_frame(live, page);
    if (take_news(live, page, NEWS_STATUS)) transport_send(live->transport, page, NULL, describe_status(live));
    if (audience->details_stale && now >= audience->details.due) send_details(live, page);
    return fmin(has_room && is_new(live, audience, NEWS_FRAME) ? audience->frame.due : INFINITY,
                audience->details_stale ? audience->details.due : INFINITY);
}
