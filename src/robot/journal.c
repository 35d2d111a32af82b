#include "robot/journal.h"

#include "base/digits.h"
#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

/* Enough to tell kinds of warning apart, and too few to reach their numbers. */
enum { TELLING_LETTERS = 16 };

enum { LONGEST_SPEAKER = 20, PREFIX_SIZE = LONGEST_SPEAKER + 28 };

static inline bool add_entry(Journal *journal, JournalEntry entry) {
    if (journal->count == journal->capacity &&
        !RESERVE(journal->text.memory, journal->entries, journal->capacity, journal->count + 1)) {
        journal->text.failed = true;
        return false;
    }
    journal->entries[journal->count++] = entry;
    return true;
}

/* The text of a journal that holds no lines has been written out. */
static bool begin_line(Journal *journal, uint64_t rank, ThrongLogKind kind) {
    if (journal->count) {
        JournalEntry *last = &journal->entries[journal->count - 1];
        if (last->rank == rank && last->kind == kind && !last->text) {
            last->line_count++;
            return true;
        }
    } else {
        text_truncate(&journal->text, 0);
    }
    return add_entry(journal, (JournalEntry){rank, journal->text.length, NULL, kind, 1});
}

static void end_line(Journal *journal, const char *text, size_t length) {
    text_add_bytes(&journal->text, text, length + 1);
    if (!journal->text.failed) journal->text.bytes[journal->text.length - 1] = '\0';
}

/* Writes "[STEP] ", and gives its end. */
static char *write_step(char *prefix, int64_t step) {
    *prefix++ = '[';
    return stpcpy(digits_write(prefix, (uint64_t)step), "] ");
}

static void add_lines(Journal *journal, uint64_t rank, const char *prefix, const char *prefix_end, const char *text) {
    do {
        const char *end = text + strcspn(text, "\n");
        if (!begin_line(journal, rank, THRONG_LOG_SCRIPT)) return;
        text_add_bytes(&journal->text, prefix, (size_t)(prefix_end - prefix));
        end_line(journal, text, (size_t)(end - text));
        text = end + (*end == '\n');
    } while (*text);
}

void journal_log(Journal *journal, uint64_t rank, int64_t step, const char *text) {
    char prefix[PREFIX_SIZE];
    char *end = digits_write(write_step(prefix, step), rank >> 32);
    add_lines(journal, rank, prefix, stpcpy(end, ": "), text);
}

void journal_log_as(Journal *journal, uint64_t rank, int64_t step, const char *speaker, const char *text) {
    char prefix[PREFIX_SIZE];
    char *end = mempcpy(write_step(prefix, step), speaker, strnlen(speaker, LONGEST_SPEAKER));
    add_lines(journal, rank, prefix, stpcpy(end, ": "), text);
}

static uint64_t warning_key(const char *text) {
    const char *cause = strstr(text, ": ");
    size_t length = cause ? (size_t)(cause - text) + strnlen(cause, TELLING_LETTERS) : strlen(text);
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++) hash = hash_add(hash, (unsigned char)text[i]);
    return hash;
}

static bool is_news(const Warnings *warnings, uint64_t key) {
    for (int i = 0; i < warnings->count; i++)
        if (warnings->given[i] == key) return false;
    return warnings->count < MOST_WARNINGS;
}

void journal_warn(Journal *journal, const Warnings *warnings, uint64_t rank, const char *text) {
    if (is_news(warnings, warning_key(text)) && begin_line(journal, rank, THRONG_LOG_WARNING))
        end_line(journal, text, strlen(text));
}

static void find_texts(Journal *journal) {
    for (size_t i = 0; i < journal->count && !journal->text.failed; i++)
        if (!journal->entries[i].text) journal->entries[i].text = journal->text.bytes + journal->entries[i].offset;
}

void journal_gather(Journal *journal, Journal *other) {
    find_texts(other);
    journal->text.failed |= other->text.failed;
    for (size_t i = 0; i < other->count; i++) add_entry(journal, other->entries[i]);
    other->count = 0;
}

static int compare_entries(const void *first, const void *second) {
    const JournalEntry *a = first, *b = second;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank)
                              : (a->offset > b->offset) - (a->offset < b->offset);
}

/* On one thread, a small swarm has run in order. */
static void sort_entries(JournalEntry *entries, size_t count) {
    size_t sorted = 1;
    while (sorted < count && compare_entries(&entries[sorted - 1], &entries[sorted]) < 0) sorted++;
    if (sorted < count) qsort(entries, count, sizeof *entries, compare_entries);
}

static void write_entry(const JournalEntry *entry, Warnings *warnings, const Log *log) {
    const char *line = entry->text;
    for (size_t i = 0; i < entry->line_count; i++, line += strlen(line) + 1) {
        if (entry->kind == THRONG_LOG_WARNING) {
            if (!is_news(warnings, warning_key(line))) continue;
            warnings->given[warnings->count++] = warning_key(line);
        }
        if (log->write) log->write(log->context, entry->kind, line);
    }
}

bool journal_commit(Journal *journal, Warnings *warnings, uint64_t last_rank, const Log *log) {
    find_texts(journal);
    size_t count = journal->text.failed ? 0 : journal->count;
    sort_entries(journal->entries, count);
    for (size_t i = 0; i < count && journal->entries[i].rank <= last_rank; i++)
        write_entry(&journal->entries[i], warnings, log);
    journal->count = 0;
    return !journal->text.failed;
}

void journal_free(Journal *journal) {
    memory_free(journal->text.memory, journal->entries);
    text_free(&journal->text);
}
