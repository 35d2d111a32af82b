/* The terminal: signals, the progress line, and the library's log. */
#pragma once

#include "client/client.h"

/* After this, the first SIGINT or SIGTERM only sets `console_signal`, which the command must poll. */
void console_catch_signals(void);
int console_signal(void); /* 0 until one comes */
int console_should_stop(void *context);

/* While there is a draft, a signal removes it and ends the program. */
void console_watch_draft(const char *path);

/* A line on standard error, if that is a terminal, with the share done and the time left.
 * Start from `(Progress){.unit = "steps"}`. Showing is cheap enough for every step. */
typedef struct Progress {
    const char *unit;
    bool hidden;
    int64_t first, last;   /* what was done at those calls */
    double started, shown; /* by clock_seconds */
} Progress;

void progress_show(void *context, int64_t done, int64_t total);
void progress_clear(void); /* before anything else is printed */

/* A ThrongOptions.log: warnings go to standard error, and scripts' lines to `context`, a FILE; NULL drops them. */
void console_log(void *context, ThrongLogKind kind, const char *line);
void console_warn(const char *format, ...) PRINTF_LIKE(1);

/* Before scripts' lines go to standard error, where each would take a system call. Warnings still appear at once. */
void console_buffer_stderr(void);
