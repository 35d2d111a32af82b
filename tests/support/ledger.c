#include "support/ledger.h"

#include <stdlib.h>

static void *counting_reallocate(void *context, void *block, size_t size) {
    Ledger *ledger = context;
    if (!size) {
        ledger->blocks--;
        free(block);
        return NULL;
    }
    if (++ledger->calls == ledger->failing_call) return NULL;
    ledger->blocks += !block;
    return realloc(block, size);
}

ThrongOptions ledger_options(Ledger *ledger, int threads) {
    return (ThrongOptions){sizeof(ThrongOptions), threads, .reallocate = counting_reallocate, .context = ledger};
}
