/* The page with all that it needs inside: its style, its modules as data addresses, and the frames, deflated. */
#include "record/draft.h"
#include "view/describe.h"
#include "view/replay.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <zlib.h>

enum {
    MOST_FRAMES = 1000,
    FEWEST_FRAMES = 20,
    AIMED_BYTES = 12 << 20, /* small enough to send by mail */
};

/* Even a sample that comes out large stays under FEW_AGENTS, and so has ids. */
static const Lens LENS = {.agents = 22000, .cells = 512, .compact = true, .columns = true, .all_fields = true};

static void add_base64(Text *out, const void *data, size_t length) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *bytes = data;
    for (size_t at = 0; at < length; at += 3) {
        const size_t left = length - at;
        const uint32_t bits = bytes[at] << 16 | (left > 1 ? bytes[at + 1] << 8 : 0) | (left > 2 ? bytes[at + 2] : 0);
        char four[4];
        for (size_t i = 0; i < 4; i++) four[i] = i <= left ? digits[bits >> (18 - 6 * i) & 63] : '=';
        text_add_bytes(out, four, sizeof four);
    }
}

/* A data address has no folder, so the modules find each other by name, through an import map. */
static void add_module(Text *html, const EmbeddedFile *file) {
    static const char relative[] = " from \"./";
    Text source = {0};
    const char *rest = file->bytes;
    for (const char *found; (found = strstr(rest, relative)); rest = found + strlen(relative))
        text_add_bytes(&source, rest, found - rest + strlen(relative) - strlen("./"));
    text_printf(&source, "%s//# sourceURL=%s\n", rest, file->name);
    text_printf(html, "\"%s\": \"data:text/javascript;base64,", file->name);
    add_base64(html, source.bytes, source.length);
    text_add(html, "\"");
    html->failed |= source.failed;
    text_free(&source);
}

/* The page up to its recording. The line of index.html that names other files is replaced. */
static void add_page(Text *html) {
    const char *page = embedded_find(web_files, "index.html")->bytes;
    const char *links = strstr(page, "<link rel=\"stylesheet\""), *after = strchr(links, '\n');
    text_add_bytes(html, page, links - page);
    text_printf(html,
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                "script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:\">\n"
                "<meta name=\"generator\" content=\"Throng %s\">\n<style>\n%s</style>\n"
                "<script type=\"importmap\">{\"imports\": {",
                throng_version(), embedded_find(web_files, "style.css")->bytes);
    int modules = 0;
    for (const EmbeddedFile *file = web_files; file->name; file++) {
        if (!path_has_extension(file->name, ".js")) continue;
        text_add(html, modules++ ? ",\n" : "\n");
        add_module(html, file);
    }
    text_add(html, "}}</script>\n<script type=\"module\">import \"main.js\";</script>");
    text_add_bytes(html, after, strstr(after, "</body>") - after);
}

/* Gives a guess at what later packets like it will take: a medium starts empty, and does not stay so. */
static size_t add_packet(Text *html, Text *packet, json_t *message) {
    const size_t before = html->length;
    const bool finished = packet_finish(packet, message);
    const size_t raw = packet->length;
    uLongf length = compressBound(raw);
    Bytef *deflated = memory_alloc(NULL, length, 1);
    if (finished && deflated && compress2(deflated, &length, (const Bytef *)packet->bytes, raw, 3) == Z_OK)
        add_base64(html, deflated, length);
    else
        html->failed = true;
    text_add(html, "\n");
    memory_free(NULL, deflated);
    text_free(packet);
    return (size_t)fmax((double)(html->length - before), (double)raw / 4);
}

typedef struct Recording {
    Text opening; /* the packet that describes the rest, and is written last */
    json_t *scene;
    History history;
    Text steps; /* of the frames, as doubles */
} Recording;

static bool measure(ThrongWorld *world, History *history, Error *error) {
    double *values = history_add(history, throng_world_steps(world));
    for (int i = 0; i < history->count; i++)
        if (throng_world_measure(world, history->names[i], &values[i], error)) return false;
    return true;
}

static bool add_frames(Text *html, FrameSource *source, const RenderSettings *settings, Recording *recording,
                       Error *error) {
    const int64_t last = settings->has_to && settings->to < source->last_step ? settings->to : source->last_step;
    if (settings->from > last) return fail(error, THRONG_BAD_INPUT, "--from is after the last step, %" PRId64, last);
    for (int64_t step = settings->from, stride = settings->every;;) {
        ThrongFrame frame;
        Text packet = {0};
        if (!source->seek(source, step, &frame, error)) return false;
        const size_t bytes = add_packet(html, &packet, describe_frame(&packet, &source->scene, &frame, &LENS));
        const double frames = fmax(fmin(AIMED_BYTES / (bytes + 1.0), MOST_FRAMES), FEWEST_FRAMES);
        if (!stride) stride = (int64_t)fmax(ceil((double)(last - frame.step) / frames), 1);
        if (!recording->scene)
            recording->scene = describe_scene(&recording->opening, source->name, &source->scene, &frame);
        text_add_bytes(&recording->steps, &(double){(double)frame.step}, sizeof(double));
        if (source->world && !measure(source->world, &recording->history, error)) return false;
        if (frame.step >= last || frame.step >= source->last_step) return true;
        step = stride < last - frame.step ? frame.step + stride : last;
    }
}

static bool start_history(History *history, FrameSource *source, const char *run_folder, Arena *arena, Error *error) {
    if (run_folder) return history_read(history, run_folder, arena, error);
    const ThrongInfo run = *throng_world_info(source->world);
    const bool started = history_start(history, run.measures, run.measure_count, arena, error);
    history->growth = arena;
    return started;
}

static bool make_html(FrameSource *source, const RenderSettings *settings, const char *run_folder, Text *html,
                      Error *error) {
    Arena arena = {0};
    Recording recording = {0};
    add_page(html);
    text_add(html, "<script id=\"recording\" type=\"text/plain\">\n");
    const bool made = start_history(&recording.history, source, run_folder, &arena, error) &&
                      add_frames(html, source, settings, &recording, error);
    if (made) {
        Text *opening = &recording.opening;
        json_t *message =
            describe_replay(opening, json_incref(recording.scene), (const double *)recording.steps.bytes,
                            recording.steps.length / sizeof(double), &recording.history, run_folder, source->world);
        json_object_set_new(message, "purpose", packet_string(settings->description));
        add_packet(html, opening, message);
        text_add(html, "</script>\n</body>\n</html>\n");
    }
    html->failed |= recording.steps.failed;
    json_decref(recording.scene);
    text_free(&recording.steps);
    text_free(&recording.opening);
    arena_free(&arena);
    return made && (!html->failed || fail_no_memory(error));
}

bool replay_write_html(FrameSource *source, const RenderSettings *settings, const char *run_folder, const char *path,
                       Error *error) {
    Draft draft;
    Text html = {0};
    const bool made = draft_open(&draft, path, source->client->watch_draft, error) &&
                      make_html(source, settings, run_folder, &html, error);
    if (made) draft_write(&draft, html.bytes, html.length);
    text_free(&html);
    return draft_close(&draft, made, error);
}
