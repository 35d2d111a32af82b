#include "view/replay.h"

#include "record/durable.h"
#include "record/recorder.h"
#include "record/series.h"
#include "view/describe.h"
#include "view/notes.h"
#include "view/watchlist.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const double LOOKING_PERIOD = 0.3; /* seconds between looks at the files */
static const double READING_SHARE = 0.1;  /* the most of the time that goes on reading them again */

static uint64_t stamp_of_run(const char *folder) {
    static const char *const names[] = {TRAJECTORY_FILE, MEASURES_FILE, LOG_FILE, SUMMARY_FILE};
    uint64_t stamp = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folder, names[i]);
        stamp = 31 * stamp + file_stamp(path);
    }
    return stamp;
}

json_t *describe_replay(Text *packet, json_t *scene, const double *steps, size_t step_count, History *history,
                        const char *run_folder, ThrongWorld *world) {
    const ThrongInfo *info = run_folder ? NULL : throng_world_info(world);
    history_select(history, steps, step_count);
    return json_pack("{ss so so so so so so so}", "type", "replay", "scene", scene, "steps",
                     packet_array(packet, ARRAY_F64, steps, step_count), "measures",
                     packet_strings(history->names, history->count), "meanings", describe_meanings(info), "table",
                     history_describe(packet, history, 0), "outcome", describe_outcome(run_folder), "events",
                     run_folder ? describe_recorded_events(run_folder) : describe_events(world));
}

static int add_to_checksum(const char *bytes, size_t length, void *context) {
    uint32_t *checksum = context;
    *checksum = checksum_add(*checksum, bytes, length);
    return 0;
}

/* The packet holds the scene's arrays and no others. */
static uint32_t checksum_of_scene(const Text *packet, const json_t *scene) {
    uint32_t checksum = checksum_add(0, text_string(packet), packet->length);
    json_dump_callback(scene, add_to_checksum, &checksum, JSON_COMPACT);
    return checksum;
}

static bool make_opening(RunReader *reader, const char *folder, Text *packet, Error *error) {
    const size_t count = run_reader_frame_count(reader);
    Arena arena = {0};
    History history;
    ThrongFrame first;
    double *steps = ARENA_NEW(&arena, double, count);
    bool made = (steps || fail_no_memory(error)) && history_read(&history, folder, &arena, error) &&
                run_reader_frame(reader, 0, &arena, &first, error);
    if (made) {
        for (size_t i = 0; i < count; i++) steps[i] = (double)run_reader_step(reader, i);
        json_t *scene = describe_scene(packet, folder, run_reader_scene(reader), &first);
        const uint32_t checksum = checksum_of_scene(packet, scene);
        json_t *message = describe_replay(packet, scene, steps, count, &history, folder, NULL);
        json_object_set_new(message, "scene_checksum", json_integer(checksum));
        made = packet_finish(packet, message) || fail_no_memory(error);
    }
    arena_free(&arena);
    return made;
}

bool replay_open(Replay *replay, const char *run_folder, Error *error) {
    replay_close(replay); /* first, or HDF5 would share what it has read of the file */
    *replay = (Replay){run_folder, .stamp = stamp_of_run(run_folder)};
    if (run_reader_open(run_folder, &replay->reader, error) &&
        make_opening(replay->reader, run_folder, &replay->opening, error))
        return true;
    replay_close(replay);
    return false;
}

static void send_frame(RunReader *reader, Transport *transport, int page, double wanted, Lens lens) {
    const size_t index = (size_t)fmin(wanted, (double)run_reader_frame_count(reader) - 1);
    Arena arena = {0};
    Text packet = {0};
    ThrongFrame frame;
    Error error;
    lens.columns = true;
    if (run_reader_frame(reader, index, &arena, &frame, &error))
        transport_send(transport, page, &packet, describe_frame(&packet, run_reader_scene(reader), &frame, &lens));
    else
        transport_send(transport, page, NULL, describe_problem(error.message));
    arena_free(&arena);
}

typedef struct Seat {
    bool present;
    Lens lens;
    double frame; /* that it asked for and has not had, or -1 */
} Seat;

/* Files that are being written may be unreadable for a moment, so a failure counts only once they are left alone. */
static void follow_files(Replay *replay, Transport *transport, const Seat *seats) {
    Error error;
    const bool has_changed = stamp_of_run(replay->folder) != replay->stamp;
    if (has_changed && !replay_open(replay, replay->folder, &error)) {
        replay->failure = error;
        return;
    }
    for (int page = 0; page < MAX_PAGES; page++) {
        if (seats[page].present && has_changed) transport_send_copy(transport, page, &replay->opening);
        if (seats[page].present && replay->failure.status)
            transport_send(transport, page, NULL, describe_problem(replay->failure.message));
    }
    replay->failure.status = THRONG_OK;
}

static void obey(Replay *replay, Transport *transport, const PageMessage *request, Seat *seat) {
    if (request->event == PAGE_JOINED) {
        *seat = (Seat){true, lens_for_screen(1000, 1000), -1};
        if (replay->reader)
            transport_send_copy(transport, request->page, &replay->opening);
        else
            replay->stamp++; /* to try again, and say why not */
    } else if (request->event == PAGE_LEFT) {
        seat->present = false;
    } else if (!strcmp(request->verb, "look")) {
        lens_aim(&seat->lens, request->command);
    } else if (!strcmp(request->verb, "seek")) {
        seat->frame = fmax(json_number_value(json_object_get(request->command, "frame")), 0);
    }
}

void replay_serve(Replay *replay, Transport *transport, const Client *client) {
    Seat seats[MAX_PAGES] = {0};
    for (double due = 0; !client_stops(client);) {
        const double now = clock_seconds();
        if (now >= due) {
            follow_files(replay, transport, seats);
            due = now + fmax(LOOKING_PERIOD, (clock_seconds() - now) / READING_SHARE);
        }
        PageMessage request;
        if (transport->receive(transport, 0.05, &request)) obey(replay, transport, &request, &seats[request.page]);
        for (int page = 0; replay->reader && page < MAX_PAGES; page++) {
            if (!seats[page].present || seats[page].frame < 0) continue;
            send_frame(replay->reader, transport, page, seats[page].frame, seats[page].lens);
            seats[page].frame = -1;
        }
    }
}

void replay_close(Replay *replay) {
    run_reader_close(replay->reader);
    replay->reader = NULL;
    text_free(&replay->opening);
}
