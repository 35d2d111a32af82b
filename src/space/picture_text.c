/* Maps as text: drawn with marks, or as a table of ones and zeros. */
#include "base/number.h"
#include "space/picture.h"

#include <string.h>

/* What a mark can be besides a shade. */
enum { NOTHING = -1, SEPARATOR = -2, UNKNOWN = -3 };

/* A space, or a table's empty cell, is an open cell only in a map that has no other mark for one. */
typedef enum Style { STYLE_SPACES, STYLE_DOTS, STYLE_DIGITS, STYLE_ONES } Style;

typedef struct Reader {
    Style style;
    const char *separators; /* of a table */
    Location at, loose_end; /* the first empty cell at either end of a row of digits */
    uint8_t *shades;        /* NULL while cells are only counted */
    size_t count;
} Reader;

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool is_table(const Reader *reader) { return reader->style >= STYLE_DIGITS; }

static bool keeps_blank_rows(const Reader *reader) {
    return reader->style == STYLE_SPACES || reader->style == STYLE_ONES;
}

static int read_drawn(const char **next, Style style) {
    static const char full_block[] = "\xe2\x96\x88";
    if (!strncmp(*next, full_block, 3)) return *next += 3, BLACK;
    char mark = *(*next)++;
    if (strchr("#Xx@*+-|", mark)) return BLACK;
    return mark == (style == STYLE_DOTS ? '.' : ' ') ? WHITE : mark == ' ' ? NOTHING : UNKNOWN;
}

/* Digits side by side are a cell each, but 1.0 and NumPy's 1.000e+00 are one. */
static int read_digit(const char **next, const char *separators) {
    const char *mark = (*next)++;
    if (!is_digit(*mark)) return strchr(separators, *mark) ? SEPARATOR : strchr(" \t\",;", *mark) ? NOTHING : UNKNOWN;
    double value = *mark - '0';
    if (mark[1] == ',' && separators[0] == ';' && is_digit(mark[2])) {
        *next += 1 + strspn(mark + 2, "0");
        if (is_digit(**next)) return UNKNOWN;
    } else if (mark[1] && strchr(".eE", mark[1])) {
        value = number_scan(mark, next);
    }
    return value == 1 ? BLACK : value == 0 ? WHITE : UNKNOWN;
}

static void add_cell(Reader *reader, int shade) {
    if (reader->shades) reader->shades[reader->count] = (uint8_t)shade;
    reader->count++;
}

static bool read_line(Reader *reader, const char *line, Error *error) {
    Location at = reader->at, empty = {0};
    bool is_filled = false, is_separated = false;
    reader->count = 0;
    for (at.column = 1; !strchr("\r\n", *line);) {
        const char *mark = line;
        int shade = is_table(reader) ? read_digit(&line, reader->separators) : read_drawn(&line, reader->style);
        if (shade == UNKNOWN)
            return fail_at(error, at, "a map is a PNG, a PGM, or text with %s; this is neither",
                           is_table(reader) ? "`1` for a blocked cell and `0` for an open one"
                                            : "`#` for a blocked cell and `.` or a space for an open one");
        if (shade == SEPARATOR && !is_filled && reader->style == STYLE_ONES) add_cell(reader, WHITE);
        if (shade == SEPARATOR && !is_filled && reader->style == STYLE_DIGITS && !empty.line) empty = at;
        if (shade >= 0 && empty.line && reader->count)
            return fail_at(error, empty, "this cell is empty, in a map whose open cells are `0`");
        if (shade >= 0 && empty.line && !reader->loose_end.line) reader->loose_end = empty;
        if (shade >= 0) add_cell(reader, shade), empty.line = 0;
        if (shade != NOTHING) is_filled = shade >= 0, is_separated = !is_filled;
        at.column += is_table(reader) ? (int)(line - mark) : 1;
    }
    if (is_separated && reader->style == STYLE_ONES) add_cell(reader, WHITE);
    if (is_separated && reader->style == STYLE_DIGITS && reader->count && !reader->loose_end.line)
        reader->loose_end = at;
    return true;
}

static const char *next_line(const char *line) {
    const char *end = line + strcspn(line, "\r\n");
    return end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != 0);
}

static Reader reader_for(const char *text) {
    const char *separators = strchr(text, ';') ? ";" : strchr(text, ',') ? "," : "\t";
    if (!is_digit(text[strspn(text, " \t\r\n\",;")])) return (Reader){strchr(text, '.') ? STYLE_DOTS : STYLE_SPACES};
    return (Reader){strchr(text, '0') || !strpbrk(text, separators) ? STYLE_DIGITS : STYLE_ONES, separators};
}

bool picture_read_text(const PictureFile *file, Picture *picture, Error *error) {
    const char *first = file->bytes, *end = first + file->size;
    Reader reader = reader_for(first);
    for (reader.at = (Location){file->path, 1}; *first == '\r' || *first == '\n'; reader.at.line++)
        first = next_line(first);
    while (end > first && strchr("\r\n", end[-1])) end--;

    size_t width = 0, height = 0;
    for (const char *line = first; line < end; line = next_line(line), reader.at.line++) {
        if (!read_line(&reader, line, error)) return false;
        if (!reader.count && !keeps_blank_rows(&reader)) continue;
        if (!keeps_blank_rows(&reader) && height && reader.count != width)
            return fail_at(error, reader.at, "this row has %zu cells, but the first has %zu", reader.count, width);
        if (reader.count > width) width = reader.count;
        height++;
    }
    if (!picture_allocate(file, width, height, picture, error)) return false;
    if (reader.loose_end.line)
        warn_at(file->log, reader.loose_end,
                "empty cells at the ends of rows are left out, so the map is %zu cells wide; an open cell is `0`",
                width);
    for (int row = 0; row < picture->height; first = next_line(first)) {
        reader.shades = picture_row_from_top(picture, row);
        read_line(&reader, first, NULL);
        row += reader.count || keeps_blank_rows(&reader);
    }
    return true;
}
