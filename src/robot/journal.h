/* Robots log from many threads at once. Each thread keeps a journal, and these are written out in id order. */
#pragma once

#include "base/text.h"

#include <stdint.h>

/* Lines of one kind that a robot has written in a row. In the text each ends with a zero. */
typedef struct JournalEntry {
    uint64_t rank; /* of the robot */
    size_t offset;
    const char *text; /* known once the journal has stopped growing */
    ThrongLogKind kind;
    size_t line_count;
} JournalEntry;

/* Start from zero, with `text.memory` set. */
typedef struct Journal {
    Text text;
    JournalEntry *entries;
    size_t count, capacity;
} Journal;

/* The warnings that have been given. Each place in a script gives each kind once, whatever the robot or step. */
enum { MOST_WARNINGS = 100 };

typedef struct Warnings {
    uint64_t given[MOST_WARNINGS];
    int count;
} Warnings;

/* Orders robots by the id that their script sees, which two may share, and then by their agent's. */
static inline uint64_t robot_rank(int32_t id, uint32_t agent_id) { return (uint64_t)id << 32 | agent_id; }

void journal_log(Journal *journal, uint64_t rank, int64_t step, const char *text);
/* The same for a line that another speaks in the robot's turn. */
void journal_log_as(Journal *journal, uint64_t rank, int64_t step, const char *speaker, const char *text);
void journal_warn(Journal *journal, const Warnings *warnings, uint64_t rank, const char *text);

/* Moves the lines of `other` to `journal`. Their text stays where it is until `other` is next written to. */
void journal_gather(Journal *journal, Journal *other);

/* Writes out the lines of robots up to `last_rank` and forgets all. False if memory ran out for any of them. */
bool journal_commit(Journal *journal, Warnings *warnings, uint64_t last_rank, const Log *log);

void journal_free(Journal *journal);
