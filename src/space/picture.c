#include "space/picture.h"

#include "base/file.h"

#include <string.h>

static const size_t MAX_FILE_BYTES = (size_t)300 << 20;

bool picture_allocate(const PictureFile *file, size_t width, size_t height, Picture *picture, Error *error) {
    Location at = {.file = file->path};
    if (!width || !height) return fail_at(error, at, "the picture is empty");
    if (width > MAX_PICTURE_SIDE || height > MAX_PICTURE_SIDE)
        return fail_at(error, at, "the picture is %zu by %zu; the limit is %d a side", width, height, MAX_PICTURE_SIDE);
    *picture = (Picture){(int)width, (int)height, memory_resize(file->memory, NULL, width, height)};
    if (!picture->shades) return fail_no_memory(error);
    memset(picture->shades, WHITE, width * height);
    return true;
}

/* ---- PGM ---- */

typedef struct Cursor {
    const char *next, *end;
    Location at;
} Cursor;

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool read_number(Cursor *cursor, const char *what, size_t least, size_t most, size_t *value, Error *error) {
    for (bool comment = false; *cursor->next && (comment || strchr("# \t\r\n", *cursor->next)); cursor->next++) {
        comment = (comment || *cursor->next == '#') && *cursor->next != '\n';
        cursor->at.line += *cursor->next == '\n';
    }
    if (cursor->next == cursor->end) return fail_at(error, cursor->at, "the file ends where %s should be", what);
    bool found = is_digit(*cursor->next);
    for (*value = 0; is_digit(*cursor->next) && *value <= most; cursor->next++)
        *value = *value * 10 + (*cursor->next - '0');
    if (found && *value >= least && *value <= most) return true;
    return fail_at(error, cursor->at, "%s must be a whole number from %zu to %zu", what, least, most);
}

static size_t read_sample(Cursor *cursor, size_t bytes) {
    size_t value = 0;
    while (bytes--) value = value << 8 | (uint8_t)*cursor->next++;
    return value;
}

static bool read_pgm(const PictureFile *file, Picture *picture, Error *error) {
    Cursor cursor = {file->bytes + 2, file->bytes + file->size, {file->path, 1}};
    size_t width, height, white;
    if (!read_number(&cursor, "the width", 1, MAX_PICTURE_SIDE, &width, error) ||
        !read_number(&cursor, "the height", 1, MAX_PICTURE_SIDE, &height, error) ||
        !read_number(&cursor, "the value of white", 1, UINT16_MAX, &white, error))
        return false;
    bool binary = file->bytes[1] == '5';
    size_t sample_bytes = binary && white > UINT8_MAX ? 2 : 1;
    if ((size_t)(cursor.end - cursor.next) <= width * height * sample_bytes)
        return fail_at(error, cursor.at, "the file is too short for %zu by %zu pixels", width, height);
    if (!picture_allocate(file, width, height, picture, error)) return false;
    cursor.next += binary;
    for (int row = 0; row < picture->height; row++)
        for (size_t x = 0, value; x < width; x++) {
            if (binary)
                value = read_sample(&cursor, sample_bytes);
            else if (!read_number(&cursor, "a pixel", 0, white, &value, error))
                return false;
            picture_row_from_top(picture, row)[x] = value < white ? (value * WHITE + white / 2) / white : WHITE;
        }
    return true;
}

/* ---- Text ---- */

enum { SEPARATOR = -1, UNKNOWN = -2 };

/* A space is a cell only in a map that has no other mark for an open one. */
typedef enum Style { STYLE_SPACES, STYLE_DOTS, STYLE_DIGITS } Style;

static int read_mark(const char **next, Style style) {
    static const char full_block[] = "\xe2\x96\x88";
    bool of_digits = style == STYLE_DIGITS;
    if (!of_digits && !strncmp(*next, full_block, 3)) return *next += 3, BLACK;
    char mark = *(*next)++;
    if (strchr(of_digits ? "1" : "#Xx@*+-|", mark)) return BLACK;
    if (strchr(of_digits ? "0" : style == STYLE_DOTS ? "." : " ", mark)) return WHITE;
    return strchr(of_digits ? " \t,;" : " ", mark) ? SEPARATOR : UNKNOWN;
}

static const char *after_line_end(const char *end) { return end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != 0); }

/* Counts a line's cells, and writes them unless `shades` is NULL. */
static bool read_line(const char *line, Style style, Location at, uint8_t *shades, size_t *count, Error *error) {
    *count = 0;
    for (at.column = 1; !strchr("\r\n", *line); at.column++) {
        int shade = read_mark(&line, style);
        if (shade == UNKNOWN)
            return fail_at(error, at, "a map is a PNG, a PGM, or text with %s; this character is neither",
                           style == STYLE_DIGITS ? "`1` for a blocked cell and `0` for an open one"
                                                 : "`#` for a blocked cell and `.` or a space for an open one");
        if (shade == SEPARATOR) continue;
        if (shades) shades[*count] = (uint8_t)shade;
        ++*count;
    }
    return true;
}

static bool read_text(const PictureFile *file, Picture *picture, Error *error) {
    const char *first = file->bytes, *end = first + file->size;
    Location top = {file->path, 1};
    for (; *first == '\r' || *first == '\n'; top.line++) first = after_line_end(first);
    while (end > first && strchr("\r\n", end[-1])) end--;
    Style style = is_digit(first[strspn(first, " \t\r\n")]) ? STYLE_DIGITS
                  : strchr(first, '.')                      ? STYLE_DOTS
                                                            : STYLE_SPACES;

    size_t width = 0, height = 0, count;
    Location at = top;
    for (const char *line = first; line < end; line = after_line_end(line + strcspn(line, "\r\n")), at.line++) {
        if (!read_line(line, style, at, NULL, &count, error)) return false;
        if (!count && style != STYLE_SPACES) continue;
        if (style != STYLE_SPACES && height && count != width)
            return fail_at(error, at, "this row has %zu cells, but the first has %zu", count, width);
        if (count > width) width = count;
        height++;
    }
    if (!picture_allocate(file, width, height, picture, error)) return false;
    for (int row = 0; row < picture->height; first = after_line_end(first + strcspn(first, "\r\n"))) {
        read_line(first, style, top, picture_row_from_top(picture, row), &count, NULL);
        row += count || style == STYLE_SPACES;
    }
    return true;
}

static bool is_pgm(const char *bytes) { return !strncmp(bytes, "P2", 2) || !strncmp(bytes, "P5", 2); }

static PictureFile file_of(const char *path, const Text *text) {
    return (PictureFile){path, text->bytes, text->length, text->memory};
}

static bool read_any(const char *path, Location named_at, Text *text, Picture *picture, Error *error) {
    if (!file_read_bytes(path, MAX_FILE_BYTES, named_at, text, error)) return false;
    PictureFile file = file_of(path, text);
    if (!strncmp(file.bytes, "\x89PNG", 4)) return picture_read_png(&file, picture, error);
    if (is_pgm(file.bytes)) return read_pgm(&file, picture, error);
    if (!strncmp(file.bytes, "\xff\xd8", 2) || !strncmp(file.bytes, "GIF8", 4) || !strncmp(file.bytes, "BM", 2))
        return fail_at(error, named_at, "`%s` is a kind of picture that cannot be read: save it as PNG", path);

    text_truncate(text, 0);
    if (!file_read_text(path, MAX_FILE_BYTES, named_at, text, error)) return false;
    file = file_of(path, text);
    return is_pgm(file.bytes) ? read_pgm(&file, picture, error) : read_text(&file, picture, error);
}

bool picture_read(const char *path, Location named_at, const Memory *memory, Picture *picture, Error *error) {
    Text text = {.memory = memory};
    *picture = (Picture){0};
    bool done = read_any(path, named_at, &text, picture, error);
    text_free(&text);
    return done;
}
