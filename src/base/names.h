/* Finding things by name, in a time that does not grow with their number. */
#pragma once

#include "base/arena.h"

/* Start from zero. The names must live as long as the index. */
typedef struct Names {
    struct NameSlot *slots;
    size_t count, capacity;
} Names;

/* Replaces what the name stood for. `thing` is not NULL. False if memory ran out. */
bool names_put(Names *names, Arena *arena, const char *name, const void *thing);

/* NULL if there is none. */
void *names_get(const Names *names, const char *name);

/* A hash that is quick for short words. It is no part of any digest. */
size_t names_hash(const char *name);

/* Whether two words differ at most in the case of ASCII letters. For strcasecmp, Turkish has no `i` in `RIGID`. */
bool names_match(const char *a, const char *b);

static inline char ascii_lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c); }
