#include "base/parallel.h"

#ifdef _OPENMP
#include <omp.h>
#include <stdatomic.h>

/* Each thread has a share of the range, the same from step to step so that its data stay in its cache.
 * One that finishes early helps with the others' shares. */
typedef struct Share {
    _Alignas(64) atomic_size_t next;
    size_t end;
} Share;

static void run_shared(int threads, size_t count, size_t grain, ParallelBody *body, void *context) {
    size_t grains = (count + grain - 1) / grain;
    Share shares[MAX_THREADS];
    for (int t = 0; t < threads; t++) {
        atomic_init(&shares[t].next, grains * t / threads);
        shares[t].end = grains * (t + 1) / threads;
    }
#pragma omp parallel num_threads(threads)
    for (int worker = omp_get_thread_num(), turn = 0; turn < threads; turn++) {
        Share *share = &shares[(worker + turn) % threads];
        for (size_t g; (g = atomic_fetch_add_explicit(&share->next, 1, memory_order_relaxed)) < share->end;)
            body(context, g * grain, g + 1 < grains ? (g + 1) * grain : count, worker);
    }
}
#endif

void parallel_for(int threads, size_t count, size_t grain, ParallelBody *body, void *context) {
#ifdef _OPENMP
    if (threads > 1 && count > grain) {
        run_shared(threads, count, grain, body, context);
        return;
    }
#endif
    (void)threads, (void)grain;
    if (count) body(context, 0, count, 0);
}

int parallel_default_threads(void) {
#ifdef _OPENMP
    return omp_get_max_threads() < MAX_THREADS ? omp_get_max_threads() : MAX_THREADS;
#else
    return 1;
#endif
}
