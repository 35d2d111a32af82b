#include "base/error.h"

#include "base/number.h"

#include <string.h>

static void append_list(Error *error, const char *format, va_list arguments) {
    size_t used = strlen(error->message);
    number_vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
}

void error_append(Error *error, const char *format, ...) {
    if (!error) return;
    va_list arguments;
    va_start(arguments, format);
    append_list(error, format, arguments);
    va_end(arguments);
}

static void begin_message(Error *error, Location at) {
    error->message[0] = '\0';
    if (!at.file) return;
    error_append(error, "%s:", at.file);
    if (at.line) error_append(error, "%d:", at.line);
    if (at.line && at.column) error_append(error, "%d:", at.column);
    error_append(error, " ");
}

void error_format(Error *error, ThrongStatus status, Location at, const char *format, ...) {
    if (!error) return;
    Error fresh; /* the arguments may quote the message being replaced */
    fresh.status = status;
    begin_message(&fresh, at);
    va_list arguments;
    va_start(arguments, format);
    append_list(&fresh, format, arguments);
    va_end(arguments);
    *error = fresh;
}

void warn_at(const Log *log, Location at, const char *format, ...) {
    if (!log || !log->write) return;
    Error warning;
    begin_message(&warning, at);
    va_list arguments;
    va_start(arguments, format);
    append_list(&warning, format, arguments);
    va_end(arguments);
    log->write(log->context, THRONG_LOG_WARNING, warning.message);
}
