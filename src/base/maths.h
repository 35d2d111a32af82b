/* Elementary functions that give the same bits on every processor. The C library's choose their code by processor,
 * so whatever feeds back into a run uses these: SLEEF's `cinz` family, which base/wide.h has at every width. */
#pragma once

#include <math.h>
#include <sleef.h>

#define PI 3.14159265358979323846
#define PI_F 3.14159265358979323846f

typedef struct SineCosine {
    float sine, cosine;
} SineCosine;

static inline SineCosine maths_sincosf(float angle) {
    Sleef_float_2 both = Sleef_cinz_sincosf1_u35purec(angle);
    return (SineCosine){both.x, both.y};
}

static inline float maths_atan2f(float y, float x) { return Sleef_cinz_atan2f1_u35purec(y, x); }
static inline float maths_logf(float x) { return Sleef_cinz_logf1_u10purec(x); }
static inline float maths_expf(float x) { return Sleef_cinz_expf1_u10purec(x); }

static inline double maths_sin(double x) { return Sleef_cinz_sind1_u10purec(x); }
static inline double maths_cos(double x) { return Sleef_cinz_cosd1_u10purec(x); }
static inline double maths_atan2(double y, double x) { return Sleef_cinz_atan2d1_u10purec(y, x); }
static inline double maths_pow(double x, double y) { return Sleef_cinz_powd1_u10purec(x, y); }
