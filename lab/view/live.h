/* A live run and the pages that watch it. One thread steps the world, obeys the pages, and between steps brings up to
 * date those that are ready for more. Nothing is queued for a page that is not: it gets the newest state later. */
#pragma once

#include "view/describe.h"
#include "view/gallery.h"
#include "view/session.h"
#include "view/transport.h"

/* What pages are told of. Each has a version, which rises when it changes. */
typedef enum News { NEWS_RUN, NEWS_STATUS, NEWS_SETTINGS, NEWS_PROBLEM, NEWS_FRAME, NEWS_COUNT } News;

/* Work beside the stepping, which is put off for longer the more it costs. */
typedef struct Chore {
    double due; /* by clock_seconds */
} Chore;

typedef struct Audience {
    bool present;
    uint64_t heard[NEWS_COUNT], scenario; /* versions */
    Lens lens;
    int undrawn; /* frames sent, and not yet reported drawn */
    Chore frame, details;
    size_t previews, rows;
    unsigned thinnings;
    uint64_t log_lines;
    int64_t selected; /* an agent's id, or -1 */
    bool details_stale, touching;
} Audience;

typedef struct Live {
    Transport *transport;
    Session session;
    Gallery gallery;
    bool has_gallery;
    bool in_gallery;                 /* pages show that, while any run waits */
    bool starts_paused, always_ends; /* for each scenario that is opened */
    const double *first_speed;       /* the same; NULL suits the scenario, and 0 is as fast as possible */
    Audience pages[MAX_PAGES];
    uint64_t versions[NEWS_COUNT], scenario;

    bool started; /* a run waits for its first page */
    bool playing, stop_at_end;
    bool ended;   /* it paused by itself, so the next run plays */
    double speed; /* steps a second; infinite for as fast as possible */
    double next_step;
    bool behind;        /* the engine has no time to spare */
    Error problem;      /* shown unless its status is THRONG_OK */
    Error file_problem; /* why the files cannot be opened, which is shown when there is no other */
    int64_t culprit;    /* the agent whose error stopped the run, or -1 */
    json_t *settings, *events;
    Chore watching, listing;
    struct Gauge *gauges; /* one for each measure */
} Live;

/* Opens a scenario and sets the speed and the end that suit it. */
bool live_open(Live *live, const char *name, Error *error);

/* After that has failed: whether a script is at fault, whose repair the pages are then told to wait for. */
bool live_await_repair(Live *live, const Error *error);

/* Until the client stops it. */
void live_serve(Live *live);

void live_free(Live *live);

/* ---- Between the files ---- */

/* `share` is the most of the engine's time that the chore may take when there is none to spare. */
void chore_done(Chore *chore, const Live *live, double started, double period, double share);

static inline bool live_shows_run(const Live *live) { return live->session.run && !live->in_gallery; }

void live_tell_all(Live *live); /* takes everything to be news */
void live_begin_run(Live *live);
void live_step(Live *live);
void live_play(Live *live, bool playing);
void live_report(Live *live, const Error *problem); /* NULL takes it away */
void live_notify(Live *live, const char *format, ...) PRINTF_LIKE(2);

void live_obey(Live *live, const PageMessage *request);

/* Gives the time at which there will next be something to send, as far as is known. */
double live_update_page(Live *live, int page, double now);
json_t *live_list_settings(const Live *live);

/* The id of the agent that an error names, or -1. */
int64_t live_find_culprit(const Live *live, const Error *error);
