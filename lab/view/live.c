#include "view/live.h"

#include "view/notes.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { REQUESTS_PER_STEP = 64 };

static const double LONGEST_WAIT = 0.05; /* seconds; a wish to stop is noticed within it */
static const double MEASURES_SHARE = 0.04;

typedef struct Gauge {
    Chore chore;
    int64_t step; /* at which it was last read */
} Gauge;

void chore_done(Chore *chore, const Live *live, double started, double period, double share) {
    const double cost = clock_seconds() - started;
    chore->due = started + fmax(period, cost / (live->playing && live->behind ? share : fmin(5 * share, 1)));
}

void live_report(Live *live, const Error *problem) {
    if (!problem && !live->problem.status) return;
    live->problem = problem ? *problem : (Error){0};
    live->versions[NEWS_PROBLEM]++;
}

void live_notify(Live *live, const char *format, ...) {
    char text[sizeof(Error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (int page = 0; page < MAX_PAGES; page++)
        if (live->pages[page].present)
            transport_send(live->transport, page, NULL,
                           json_pack("{ss so}", "type", "notice", "text", packet_string(text)));
}

void live_play(Live *live, bool playing) {
    live->playing = playing && throng_world_progress(live->session.run->world) != THRONG_FAILED;
    live->ended = false;
    live->next_step = clock_seconds();
    live->versions[NEWS_STATUS]++;
}

void live_tell_all(Live *live) {
    for (int news = 0; news < NEWS_COUNT; news++) live->versions[news]++;
}

/* Whether it differs from what it replaces. */
static bool renew(json_t **kept, json_t *fresh) {
    const bool differs = !json_equal(fresh, *kept);
    json_decref(*kept);
    *kept = fresh;
    return differs;
}

void live_begin_run(Live *live) {
    Run *run = live->session.run;
    live_tell_all(live);
    live->culprit = -1;
    live_report(live, NULL);
    renew(&live->settings, run ? live_list_settings(live) : NULL);
    renew(&live->events, run ? describe_events(run->world) : NULL);
    live->gauges = run ? ARENA_NEW(&run->arena, Gauge, run->history.count) : NULL;
    for (int i = 0; live->gauges && i < run->history.count; i++) live->gauges[i].step = -1;
    if (run) live_play(live, live->playing || live->ended);
}

static void begin_scenario(Live *live) {
    const Run *run = live->session.run;
    const int64_t planned = throng_world_info(run->world)->planned_steps;
    /* A flock can fly for ever, but a formation's targets follow paths that were written for so many steps. */
    live->stop_at_end = live->always_ends;
    for (int i = 0; i < run->scene->figure_count; i++)
        live->stop_at_end |= run->scene->figures[i]->kind == THRONG_FIGURE_FORMATION;
    live->speed = planned < 300 || run->scene->medium_levels ? 30 : 60;
    /* Very short steps, as of a crowd's contacts, would show nothing at that rate. */
    live->speed = fmax(live->speed, planned < 300 ? 0 : fmin(round(1 / throng_world_info(run->world)->dt), 1000));
    if (live->first_speed) live->speed = *live->first_speed;
    if (live->speed == 0) live->speed = INFINITY;
    live->playing = !live->starts_paused;
    live->ended = false;
    live->in_gallery = false;
    live->scenario++;
    live_begin_run(live);
}

bool live_open(Live *live, const char *name, Error *error) {
    if (!session_open(&live->session, name, error)) return false;
    begin_scenario(live);
    return true;
}

bool live_await_repair(Live *live, const Error *error) {
    const char *extension = strstr(error->message, ".bzz:");
    if (!extension || extension + strlen(".bzz") != strchr(error->message, ':')) return false;
    client_warn(live->session.client, "the run waits until this is mended: %s", error->message);
    live->file_problem = *error;
    live_tell_all(live);
    return true;
}

static void end_play(Live *live) {
    const bool was_playing = live->playing;
    live_play(live, false);
    live->ended = was_playing;
}

void live_step(Live *live) {
    ThrongWorld *world = live->session.run->world;
    const ThrongProgress before = throng_world_progress(world);
    Error error;
    if (before == THRONG_FAILED) return;
    live->session.run->passed_stop |= before == THRONG_STOPPED;
    live->versions[NEWS_FRAME]++;
    const int64_t step = throng_world_steps(world) + 1;
    if (throng_world_step(world, &error)) {
        live->session.run->failed_step = step;
        live->session.run->changes_before_failure = live->session.run->change_count;
        client_warn(live->session.client, "the run has stopped: %s", error.message);
        end_play(live);
        live->culprit = live_find_culprit(live, &error);
        live_report(live, &error);
        return;
    }
    const ThrongProgress progress = throng_world_progress(world);
    const bool stopped = progress == THRONG_STOPPED && before != THRONG_STOPPED;
    if (!stopped && !(progress == THRONG_COMPLETE && before == THRONG_RUNNING && live->stop_at_end)) return;
    end_play(live);
    live_notify(live, "%s at step %" PRId64 ", with digest %016" PRIx64, stopped ? "Stopped by stop_when" : "Finished",
                throng_world_steps(world), throng_world_digest(world));
}

/* Each measure keeps its own pace, so that a costly one does not hold back the rest. */
static void read_gauges(Live *live, double now) {
    Run *run = live->session.run;
    const int64_t step = throng_world_steps(run->world);
    double *values = NULL;
    for (int i = 0; live->gauges && i < run->history.count; i++) {
        Gauge *gauge = &live->gauges[i];
        if (gauge->step == step || (live->playing && now < gauge->chore.due)) continue;
        const double started = clock_seconds();
        values = values ? values : history_add(&run->history, step);
        if (throng_world_measure(run->world, run->history.names[i], &values[i], NULL)) values[i] = NAN;
        gauge->step = step;
        chore_done(&gauge->chore, live, started, 0.002, MEASURES_SHARE / run->history.count);
        for (int page = 0; page < MAX_PAGES; page++) live->pages[page].details_stale = true;
    }
}

/* The run's own events and scripts change settings too. */
static void list_settings(Live *live, double now) {
    live->versions[NEWS_SETTINGS] += renew(&live->settings, live_list_settings(live));
    live->versions[NEWS_STATUS] += renew(&live->events, describe_events(live->session.run->world));
    chore_done(&live->listing, live, now, 0.25, 0.01);
}

static void watch_files(Live *live, double now) {
    live->watching.due = now + 0.1;
    if (!session_files_changed(&live->session)) return;
    const bool had_run = live->session.run;
    live->problem = (Error){0};
    live->versions[NEWS_PROBLEM]++;
    if (!session_reload(&live->session, &live->file_problem)) return;
    live->file_problem = (Error){0};
    if (had_run)
        live_begin_run(live);
    else
        begin_scenario(live);
    if (live->session.dropped)
        live_notify(live, "Reloaded, without what you set for %s", live->session.dropped);
    else
        live_notify(live, "Reloaded");
}

static void step_if_due(Live *live, double now) {
    if (!live->playing || !live->started || now < live->next_step) return;
    live_step(live);
    /* After a hold-up the run does not race to catch up. */
    const double done = clock_seconds();
    live->next_step = fmax(live->next_step + 1 / live->speed, done - 0.02);
    live->behind = live->next_step <= done;
}

/* Gives the time until which there is nothing to do. */
static double take_turn(Live *live) {
    bool watched = false;
    for (int page = 0; page < MAX_PAGES; page++) watched |= live->pages[page].present;
    double now = clock_seconds(), wake = now + LONGEST_WAIT;
    if (now >= live->watching.due) watch_files(live, now);
    if (live_shows_run(live)) {
        if (watched) read_gauges(live, now);
        if (watched && now >= live->listing.due) list_settings(live, clock_seconds());
    } else if (gallery_work(&live->gallery)) {
        wake = now;
    }
    now = clock_seconds();
    for (int page = 0; page < MAX_PAGES; page++)
        if (live->pages[page].present) wake = fmin(wake, live_update_page(live, page, now));
    if (!live_shows_run(live) || !live->playing || !live->started) return wake;
    const uint64_t before = live->versions[NEWS_FRAME];
    step_if_due(live, clock_seconds());
    return before == live->versions[NEWS_FRAME] ? fmin(wake, live->next_step) : now;
}

void live_serve(Live *live) {
    live->versions[NEWS_RUN]++;
    while (!client_stops(live->session.client)) {
        const double wait = take_turn(live) - clock_seconds();
        PageMessage request;
        for (int i = 0; i < REQUESTS_PER_STEP && live->transport->receive(live->transport, i ? 0 : wait, &request); i++)
            live_obey(live, &request);
    }
}

void live_free(Live *live) {
    json_decref(live->settings);
    json_decref(live->events);
    gallery_free(&live->gallery);
    session_close(&live->session);
}
