/* The excitable lattice and the walkers on it; docs/gathering.md has the rules.
 *
 * Cells are (x, y), from 0. A process may hold only a part, a range of rows: cells passed in must lie in it, and
 * counts and digests cover it alone, so those of the parts add up to the whole's. */
#pragma once

#include "base/memory.h"
#include "base/simd.h"
#include "medium/chance.h"

enum { MAX_LEVELS = 255, MAX_WALKERS_IN_CELL = 255, MAX_LATTICE_SIDE = 1 << 18 };

typedef struct LatticePlan {
    int width, height;
    int levels;    /* the excited state */
    int neighbors; /* 4 or 8 */
    bool wrap;
    int colony_count;
    int first_row, row_count; /* the part held, of at least two rows; a count of 0 is the whole */
    int slab_rows;            /* how the work is cut, which changes no result; 0 leaves it to the lattice */
    int threads;
    Simd simd;
} LatticePlan;

/* How one group of walkers acts. Colonies share the waves, but do not stand in each other's way. */
typedef struct Colony {
    Chance emission, agitation;
    RandomKey choice;
    bool follows_waves;
} Colony;

typedef struct Lattice {
    LatticePlan plan;
    Chance transmission; /* this and the colonies are the caller's to set, before any step */
    Colony *colonies;
    struct Slabs *slabs;
} Lattice;

/* What lattice_create would take, in bytes. */
double lattice_memory_needed(LatticePlan plan);

/* All cells start open, neutral and empty. False if memory ran out; a zeroed or failed Lattice may be destroyed. */
bool lattice_create(Lattice *lattice, LatticePlan plan, const Memory *memory);
void lattice_destroy(Lattice *lattice);

/* `step` is the number of steps done before. */
void lattice_step(Lattice *lattice, uint64_t step);

/* ---- Single cells ---- */

static inline bool lattice_holds_row(const Lattice *lattice, int y) {
    return y >= lattice->plan.first_row && y < lattice->plan.first_row + lattice->plan.row_count;
}

bool lattice_is_open(const Lattice *lattice, int x, int y);
int lattice_state(const Lattice *lattice, int x, int y);
int lattice_walkers(const Lattice *lattice, int colony, int x, int y);

/* Block cells before anything is put on them. The other two leave a blocked cell alone. */
void lattice_block(Lattice *lattice, int x, int y);
void lattice_set_state(Lattice *lattice, int x, int y, int state);
bool lattice_add_walker(Lattice *lattice, int colony, int x, int y); /* false if the cell is blocked or full */

/* Neighbours 0 to 3 share a side with a cell, and 4 to 7 a corner. */
extern const int NEIGHBOR_OFFSETS[8][2];

/* Bit d says whether neighbour d is excited. The lattice must be whole. */
unsigned lattice_excited_neighbors(const Lattice *lattice, int x, int y);

/* ---- Starts: each open cell is tried once ---- */

void lattice_excite_at_random(Lattice *lattice, RandomKey key, double probability);
void lattice_fill_at_random(Lattice *lattice, int colony, RandomKey key, double probability); /* of an empty colony */

/* ---- Rows as plain bytes, one a cell: for drawing, saving and loading ---- */

void lattice_read_states(const Lattice *lattice, int y, uint8_t *states);
void lattice_write_states(Lattice *lattice, int y, const uint8_t *states);

/* The lattice's own counts. Blocked cells must keep 0. */
uint8_t *lattice_walker_row(const Lattice *lattice, int colony, int y);

/* ---- Parts: before each step, each edge of a part becomes the halo of the part beyond it ---- */

typedef enum Side { SIDE_LOW, SIDE_HIGH } Side;

size_t lattice_edge_bytes(const Lattice *lattice);
void lattice_read_edge(const Lattice *lattice, Side side, uint8_t *edge);
void lattice_write_halo(Lattice *lattice, Side side, const uint8_t *edge);

/* ---- Sums ---- */

typedef struct Census {
    uint64_t walkers, occupied_cells;
    uint32_t *along[2]; /* how many walkers have each x, and each y */
} Census;

/* `room` has a number for each column and each row of the whole lattice. */
Census lattice_census(const Lattice *lattice, int colony, uint32_t *room);

/* In cells, for a census with walkers, and on a torus the short way round: the side of the smallest box that holds
 * them all, and the variance of their coordinate. */
int census_span(const Census *census, const LatticePlan *plan, int axis);
double census_variance(const Census *census, const LatticePlan *plan, int axis);

uint64_t lattice_count_excited(const Lattice *lattice);
uint64_t lattice_digest(const Lattice *lattice);
