/* Solid bodies push one another apart. */
#pragma once

#include "agents/crowd.h"

/* Working memory, kept from step to step. Start from zero. */
typedef struct Contacts {
    Crowd crowd;
    uint32_t *slots; /* for each member of the crowd, its place among the crowded plus one, or 0 */
    struct Crowded *crowded;
    size_t slot_capacity, crowded_capacity, crowded_count;
} Contacts;

/* Runs after the move. Whatever the pressure, no body is pushed through an obstacle or a wall. */
bool contacts_resolve(Contacts *contacts, const Stage *stage, Error *error);
void contacts_free(Contacts *contacts);
