#include "view/notes.h"

#include "record/recorder.h"
#include "view/example_list.h"
#include "view/session.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { LOG_TAIL_BYTES = 16 << 10, LARGEST_SCENARIO = 16 << 20, MARK_BYTES = 400 };

void purpose_read(const char *name, Text *words) {
    Text file = {0};
    const Example example = example_find(name);
    struct stat about; /* a pipe, such as /dev/stdin, could be read only once */
    const bool is_read = !stat(name, &about) && S_ISREG(about.st_mode) &&
                         file_read_text(name, LARGEST_SCENARIO, (Location){0}, &file, &(Error){0});
    const char *line = is_read ? text_string(&file) : example.file ? example.file->bytes : "";
    while (*line == '#') {
        line += strspn(line, "# ");
        const size_t length = strcspn(line, "\r\n");
        if (strncmp(line, SAVED_AT, strlen(SAVED_AT)) != 0)
            text_printf(words, "%s%.*s", words->length ? " " : "", (int)length, line);
        line += length + strspn(line + length, "\r\n");
    }
    text_free(&file);
}

json_t *describe_purpose(const char *name) {
    Text words = {0};
    purpose_read(name, &words);
    json_t *purpose = packet_string(text_string(&words));
    text_free(&words);
    return purpose;
}

json_t *describe_meanings(const ThrongInfo *info) {
    const ThrongCatalog *catalog;
    json_t *meanings = json_object();
    for (int i = 0; info && i < info->measure_count; i++)
        if (info->measure_definitions[i])
            json_object_set_new(meanings, info->measures[i],
                                json_sprintf("Defined as `%s`.", info->measure_definitions[i]));
    if (throng_catalog(NULL, &catalog, NULL)) return meanings;
    for (int i = 0; i < catalog->topic_count; i++) {
        const ThrongTopic *topic = catalog->topics[i];
        if (!strcmp(topic->category, "measure")) json_object_set_new(meanings, topic->path, packet_string(topic->help));
    }
    throng_free(catalog);
    return meanings;
}

json_t *describe_gap(uint64_t lines) {
    return json_sprintf("… %" PRIu64 " %s left out …", lines, lines == 1 ? "line" : "lines");
}

static json_t *describe_log_tail(const char *path) {
    json_t *lines = json_array();
    FILE *file = path ? fopen(path, "rb") : NULL;
    if (!file) return lines;
    char tail[LOG_TAIL_BYTES + 1];
    const bool is_cut = !fseek(file, -LOG_TAIL_BYTES, SEEK_END);
    tail[fread(tail, 1, LOG_TAIL_BYTES, file)] = '\0';
    fclose(file);
    for (char *line = tail, *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        json_array_append_new(lines,
                              packet_string(is_cut && line == tail ? "… see " LOG_FILE " for the rest …" : line));
    }
    return lines;
}

static json_t *read_summary(const char *folder) {
    Text path = {0};
    text_printf(&path, "%s/" SUMMARY_FILE, folder);
    json_t *summary = json_load_file(text_string(&path), JSON_DECODE_INT_AS_REAL, NULL);
    text_free(&path);
    return summary;
}

json_t *describe_outcome(const char *folder) {
    if (!folder) return json_null();
    Arena arena = {0};
    json_t *summary = read_summary(folder);
    json_t *outcome = json_pack("{sO? sO? so}", "status", json_object_get(summary, "status"), "error",
                                json_object_get(summary, "error"), "log",
                                describe_log_tail(arena_printf(&arena, "%s/" LOG_FILE, folder)));
    json_decref(summary);
    arena_free(&arena);
    return outcome;
}

/* A saved scenario has an event for each step of a touch, and those are not marked. */
static void add_mark(json_t *marks, double step, const char *actions) {
    char text[MARK_BYTES];
    if (!actions) return;
    packet_clip(text, sizeof text, actions);
    char *joint = strstr(text, " = ");
    if (joint) *joint = '\0';
    if (path_is_gesture(text)) return;
    if (joint) *joint = ' ';
    if (json_array_size(marks) == MOST_MARKS) json_array_remove(marks, 0);
    json_array_append_new(marks, json_pack("{sf so}", "step", step, "text", packet_string(text)));
}

json_t *describe_events(const ThrongWorld *world) {
    const ThrongEvent *const *events;
    json_t *marks = json_array();
    if (throng_world_events(world, &events, NULL)) return marks;
    for (const ThrongEvent *const *event = events; *event; event++)
        add_mark(marks, (double)(*event)->step, (*event)->actions);
    throng_free(events);
    return marks;
}

json_t *describe_recorded_events(const char *folder) {
    json_t *summary = read_summary(folder), *marks = json_array();
    const json_t *events = json_object_get(summary, "events");
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        add_mark(marks, json_number_value(json_object_get(event, "step")),
                 json_string_value(json_object_get(event, "actions")));
    }
    json_decref(summary);
    return marks;
}
