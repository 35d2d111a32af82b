/* The flock of examples/flock.yaml as a careful programmer would write it without Throng: an array of structs and a
 * linked list for each cell, on one thread.
 *
 *     flock_cell_list AGENTS STEPS
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define SIGHT 15.0f
#define CROWD 1.0f
#define COHESION 0.03f
#define ALIGNMENT 0.05f
#define SEPARATION 0.015f
#define DENSITY (400.0f / (150 * 150))

typedef struct Bird {
    float x, y, vx, vy;
} Bird;

typedef struct Flock {
    Bird *birds, *moved;
    int *first_in_cell, *next_in_cell;
    int count, cells;
    float side;
} Flock;

static int cell_of(const Flock *flock, float x) { return (int)(x / flock->side * (float)flock->cells) % flock->cells; }
static float shortest(float offset, float side) {
    return offset > side / 2 ? offset - side : offset < -side / 2 ? offset + side : offset;
}
static float wrapped(float x, float side) { return x < 0 ? x + side : x >= side ? x - side : x; }

static void fill_cells(Flock *flock) {
    for (int cell = 0; cell < flock->cells * flock->cells; cell++) flock->first_in_cell[cell] = -1;
    for (int i = 0; i < flock->count; i++) {
        int cell = cell_of(flock, flock->birds[i].y) * flock->cells + cell_of(flock, flock->birds[i].x);
        flock->next_in_cell[i] = flock->first_in_cell[cell];
        flock->first_in_cell[cell] = i;
    }
}

/* Returns the number of neighbours. */
static int move_bird(const Flock *flock, int i) {
    Bird bird = flock->birds[i], sum = {0};
    float push_x = 0, push_y = 0;
    int seen = 0, row = cell_of(flock, bird.y) + flock->cells, column = cell_of(flock, bird.x) + flock->cells;
    for (int near = 0; near < 9; near++) {
        int cell = (row + near / 3 - 1) % flock->cells * flock->cells + (column + near % 3 - 1) % flock->cells;
        for (int j = flock->first_in_cell[cell]; j >= 0; j = flock->next_in_cell[j]) {
            const Bird *other = &flock->birds[j];
            float dx = shortest(other->x - bird.x, flock->side), dy = shortest(other->y - bird.y, flock->side);
            float squared = dx * dx + dy * dy;
            if (j == i || squared > SIGHT * SIGHT) continue;
            seen++, sum.x += dx, sum.y += dy, sum.vx += other->vx - bird.vx, sum.vy += other->vy - bird.vy;
            if (squared <= CROWD * CROWD) push_x -= dx, push_y -= dy;
        }
    }
    if (seen) {
        bird.vx += (sum.x * COHESION + sum.vx * ALIGNMENT) / (float)seen + push_x * SEPARATION;
        bird.vy += (sum.y * COHESION + sum.vy * ALIGNMENT) / (float)seen + push_y * SEPARATION;
    }
    float speed = sqrtf(bird.vx * bird.vx + bird.vy * bird.vy), vx = bird.vx / speed, vy = bird.vy / speed;
    flock->moved[i] = (Bird){wrapped(bird.x + vx, flock->side), wrapped(bird.y + vy, flock->side), vx, vy};
    return seen;
}

/* Visits the birds cell by cell, which keeps neighbours in the cache. Returns the mean number of neighbours. */
static double step(Flock *flock) {
    double seen = 0;
    fill_cells(flock);
    for (int cell = 0; cell < flock->cells * flock->cells; cell++)
        for (int i = flock->first_in_cell[cell]; i >= 0; i = flock->next_in_cell[i]) seen += move_bird(flock, i);
    Bird *before = flock->birds;
    flock->birds = flock->moved, flock->moved = before;
    return seen / flock->count;
}

static void run(Flock *flock, int steps) {
    for (int i = 0; i < flock->count; i++) {
        float heading = (float)(2 * M_PI * drand48());
        flock->birds[i] =
            (Bird){flock->side * (float)drand48(), flock->side * (float)drand48(), cosf(heading), sinf(heading)};
    }
    struct timespec start, end;
    double neighbors = 0;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int s = 0; s < steps; s++) neighbors = step(flock);
    clock_gettime(CLOCK_MONOTONIC, &end);
    double seconds = (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec);
    printf("{\"agent_steps_per_second\": %.0f, \"final_neighbors\": %.2f}\n", (double)flock->count * steps / seconds,
           neighbors);
}

int main(int argc, char **argv) {
    int count = argc == 3 ? (int)strtol(argv[1], NULL, 10) : 0, steps = argc == 3 ? (int)strtol(argv[2], NULL, 10) : 0;
    if (count < 400 || steps < 1) return fputs("usage: flock_cell_list AGENTS(>=400) STEPS\n", stderr), 2;
    float side = sqrtf((float)count / DENSITY);
    int cells = (int)(side / SIGHT);
    Bird *birds = calloc(2 * (size_t)count, sizeof *birds);
    int *links = calloc((size_t)count + (size_t)cells * cells, sizeof *links), status = !birds || !links;
    if (!status) run(&(Flock){birds, birds + count, links + count, links, count, cells, side}, steps);
    free(birds), free(links);
    return status;
}
