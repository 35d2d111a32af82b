#include "scenario/registry.h"

#define DECLARE_BODY(name) extern const ComponentKind SIMD_VARIANTS(body_##name);
#define DECLARE_BEHAVIOR(name) extern const ComponentKind SIMD_VARIANTS(behavior_##name);
#define DECLARE_OBSTACLE(name) extern const ComponentKind obstacle_##name;
BODIES(DECLARE_BODY)
BEHAVIORS(DECLARE_BEHAVIOR)
OBSTACLES(DECLARE_OBSTACLE)

/* A kind's table is the same on every path, so scenarios are bound with the first. */
#define FIRST(address, ...) (address)
#define FIRST_SCHEMA(addresses) &FIRST(addresses)->schema,
#define BODY_SCHEMA(name) FIRST_SCHEMA(SIMD_ADDRESSES(body_##name))
#define BEHAVIOR_SCHEMA(name) FIRST_SCHEMA(SIMD_ADDRESSES(behavior_##name))
#define OBSTACLE_SCHEMA(name) &obstacle_##name.schema,
const Schema *const body_schemas[] = {BODIES(BODY_SCHEMA) NULL};
const Schema *const behavior_schemas[] = {BEHAVIORS(BEHAVIOR_SCHEMA) NULL};
const Schema *const obstacle_schemas[] = {OBSTACLES(OBSTACLE_SCHEMA) NULL};

#define BODY_VARIANTS(name) {SIMD_ADDRESSES(body_##name)},
#define BEHAVIOR_VARIANTS(name) {SIMD_ADDRESSES(behavior_##name)},

const ComponentKind *registry_kind(const Schema *schema, Simd simd) {
    static const ComponentKind *const variants[][SIMD_COUNT] = {BODIES(BODY_VARIANTS) BEHAVIORS(BEHAVIOR_VARIANTS)};
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        if (&variants[i][SIMD_scalar]->schema == schema) return variants[i][simd];
    return (const ComponentKind *)schema; /* its first member */
}
