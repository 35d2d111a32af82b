#include "base/random.h"

#include "base/maths.h"

void random_direction(uint32_t first, uint32_t second, int dimensions, float direction[3]) {
    float z = dimensions == 3 ? random_signed(second) : 0, ring = sqrtf(1 - z * z);
    SineCosine around = maths_sincosf(PI_F * random_signed(first));
    direction[0] = ring * around.cosine;
    direction[1] = ring * around.sine;
    direction[2] = z;
}

float random_normal(uint32_t first, uint32_t second) {
    return sqrtf(-2 * maths_logf(1 - random_unit(first))) * maths_sincosf(PI_F * random_signed(second)).cosine;
}
