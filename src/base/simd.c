#include "base/simd.h"

#include <string.h>

#define SIMD_NAME(path, unused) #path,

const char *simd_name(Simd simd) {
    static const char *const names[] = {SIMD_PATHS(SIMD_NAME, )};
    return names[simd];
}

bool simd_is_supported(Simd simd) {
#if defined __x86_64__
    if (simd >= SIMD_avx2 && !(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                               __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2")))
        return false;
    if (simd == SIMD_avx512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
#endif
    return simd < SIMD_COUNT;
}

bool simd_choose(const char *name, Simd *simd, Error *error) {
    for (int path = SIMD_COUNT - 1; path >= 0; path--)
        if (simd_is_supported(path) && (!name || !*name || !strcmp(name, simd_name(path)))) {
            *simd = path;
            return true;
        }
    fail(error, THRONG_BAD_INPUT, "this processor has no SIMD path `%s`; it has", name);
    for (int path = 0; path < SIMD_COUNT; path++)
        if (simd_is_supported(path)) error_append(error, "%s %s", path ? "," : "", simd_name(path));
    return false;
}
