#include "flags/console.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static atomic_int caught_signal;
static atomic_bool progress_is_shown;

/* A second Ctrl-C means now. Schedulers and mpirun repeat SIGTERM unasked, and follow it with SIGKILL anyway. */
static void note_signal(int number) {
    int interrupted = errno; /* the code that this breaks into may be about to read it */
    caught_signal = number;
    if (number == SIGINT && isatty(STDERR_FILENO)) signal(SIGINT, SIG_DFL);
    errno = interrupted;
}

void console_catch_signals(void) {
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

int console_signal(void) { return caught_signal; }

int console_should_stop(void *context UNUSED) { return caught_signal; }

static const int INTERRUPTS[] = {SIGINT, SIGTERM, SIGHUP};
static struct sigaction earlier_actions[COUNT_OF(INTERRUPTS)];
static const char *volatile unfinished;

static void remove_and_end(int number) {
    unlink(unfinished);
    _exit(128 + number);
}

void console_watch_draft(const char *path) {
    for (size_t i = 0; unfinished && i < COUNT_OF(INTERRUPTS); i++) sigaction(INTERRUPTS[i], &earlier_actions[i], NULL);
    unfinished = path;
    for (size_t i = 0; path && i < COUNT_OF(INTERRUPTS); i++) {
        sigaction(INTERRUPTS[i], NULL, &earlier_actions[i]);
        if (earlier_actions[i].sa_handler != SIG_IGN)
            sigaction(INTERRUPTS[i], &(struct sigaction){.sa_handler = remove_and_end}, NULL);
    }
}

static void print_time_left(double seconds) {
    if (seconds < 100)
        fprintf(stderr, ", %.0f s left", seconds);
    else if (seconds < 6000)
        fprintf(stderr, ", %.0f min left", seconds / 60);
    else
        fprintf(stderr, ", %.1f h left", seconds / 3600);
}

void progress_show(void *context, int64_t done, int64_t total) {
    Progress *progress = context;
    if (progress->hidden) return;
    double now = clock_seconds();
    if (!progress->started || done < progress->last) {
        progress->hidden = !isatty(STDERR_FILENO);
        progress->started = progress->shown = now;
        progress->first = done;
    }
    progress->last = done;
    if (now - progress->shown < 0.2 || done <= progress->first || done > total) return;
    progress->shown = now;
    double rate = (double)(done - progress->first) / (now - progress->started);
    fprintf(stderr, "\r%" PRId64 " of %" PRId64 " %s (%d%%)", done, total, progress->unit,
            (int)(100.0 * (double)done / (double)total));
    print_time_left((double)(total - done) / rate);
    fputs("\033[K", stderr);
    fflush(stderr);
    progress_is_shown = true;
}

void progress_clear(void) {
    if (atomic_load(&progress_is_shown) && atomic_exchange(&progress_is_shown, false)) fputs("\r\033[K", stderr);
}

void console_warn(const char *format, ...) {
    char line[sizeof(Error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    progress_clear();
    fprintf(stderr, "warning: %s\n", line);
    fflush(stderr);
}

void console_buffer_stderr(void) { setvbuf(stderr, NULL, isatty(STDERR_FILENO) ? _IOLBF : _IOFBF, BUFSIZ); }

void console_log(void *context, ThrongLogKind kind, const char *line) {
    if (kind == THRONG_LOG_WARNING) {
        console_warn("%s", line);
    } else if (context) {
        progress_clear();
        fputs(line, context);
        putc('\n', context);
    }
}
