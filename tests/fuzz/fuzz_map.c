/* Any bytes as a map: text, PGM or PNG. A small one becomes an obstacle and a floor. */
#include "harness.h"
#include "space/picture.h"

#include <zlib.h>

void fuzz_prepare(void) {
    static const char world[] = "world: {size: [9, 7], obstacles: {map: {file: input.map}}, floor: {file: input.map}}\n"
                                "groups: {birds: {start: {positions: [[-5, 0]], velocities: [[4, 1]]}}}";
    write_file("input.yaml", world, strlen(world));
}

/* Otherwise libpng would refuse nearly every changed PNG at its first checksum. */
static void mend_checksums(uint8_t *png, size_t size) {
    for (size_t at = 8, length; at + 12 <= size; at += 12 + length) {
        length = (size_t)png[at] << 24 | png[at + 1] << 16 | png[at + 2] << 8 | png[at + 3];
        if (length > size - at - 12) return;
        uint32_t checksum = __builtin_bswap32((uint32_t)crc32(0, png + at + 4, (unsigned)length + 4));
        memcpy(png + at + 8 + length, &checksum, sizeof checksum);
    }
}

void fuzz(const char *bytes, size_t size) {
    Text file = {0};
    Error error = {0};
    Picture picture;
    text_add_bytes(&file, bytes, size);
    if (!strncmp(bytes, "\x89PNG", 4)) mend_checksums((uint8_t *)file.bytes, size);
    bool read =
        picture_read(write_file("input.map", file.bytes, size), (Location){0}, &fuzz_memory, NULL, &picture, &error);
    memory_free(&fuzz_memory, picture.shades);
    text_free(&file);
    if (explained(read, &error) && picture.width * picture.height < 1000) exercise_scenario("input.yaml");
}
