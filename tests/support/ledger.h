/* An allocator that counts, and that can be told to fail once. */
#pragma once

#include "throng.h"

#include <stdatomic.h>

typedef struct Ledger {
    atomic_long calls, blocks;
    long failing_call; /* counted from 1; 0 for none */
} Ledger;

ThrongOptions ledger_options(Ledger *ledger, int threads);
