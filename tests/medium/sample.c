#include "sample.h"

#include "support/check.h"

Lattice sample_lattice(LatticePlan plan, Rates rates, uint64_t seed) {
    if (!plan.threads) assert_true(simd_choose(NULL, &plan.simd, NULL));
    if (!plan.levels) plan.levels = 2;
    if (!plan.neighbors) plan.neighbors = 8;
    Lattice lattice;
    require(lattice_create(&lattice, plan, NULL), "out of memory");
    lattice.transmission.key = random_key(seed, "transmission");
    chance_set(&lattice.transmission, rates.transmission);
    for (int c = 0; c < plan.colony_count; c++) {
        Colony *colony = &lattice.colonies[c];
        uint64_t own = hash_add(seed, c);
        *colony =
            (Colony){{random_key(own, "emission")}, {random_key(own, "agitation")}, random_key(own, "choice"), true};
        chance_set(&colony->emission, rates.emission);
        chance_set(&colony->agitation, rates.agitation);
    }
    return lattice;
}
