/* Reference implementation of the reaction-diffusion-chemotaxis gathering model
 * (after N. Fates, Swarm Intelligence 4, 2010). One byte per cell, written to be read.
 * Rules and measures are in docs/gathering.md. It is the baseline for speed, and the source of the statistics
 * in tests/medium/test_reference.c.
 *
 *   cc -O3 -march=native gathering_plain.c -lm -o gathering_plain
 *   ./gathering_plain w=40 h=40 pE=0.01 runs=100 steps=2000 every=500
 */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double w = 40, h = 40, m = 2, nb = 8, torus, pT = 1, pE = 0.01, pA, dens = 0.1, rocks, walls, excite,
              steps = 1000, every = 250, box = 0.15, limit, runs = 1, seed = 1, ppm;
static const struct {
    const char *name;
    double *v, lo, hi;
    int whole;
    const char *help;
} opt[] = {
    {"w", &w, 3, 16384, 1, "width"},
    {"h", &h, 3, 16384, 1, "height"},
    {"M", &m, 1, 255, 1, "excited level"},
    {"nb", &nb, 4, 8, 1, "neighbours, 4 or 8"},
    {"torus", &torus, 0, 1, 1, "1 wraps the edges (bbr and rg then lose their meaning)"},
    {"pT", &pT, 0, 1, 0, "transmission rate"},
    {"pE", &pE, 0, 1, 0, "emission rate"},
    {"pA", &pA, 0, 1, 0, "agitation rate"},
    {"dens", &dens, 0, 1, 0, "chance that an open cell starts with one agent"},
    {"rocks", &rocks, 0, 1, 0, "chance that a cell is an obstacle"},
    {"walls", &walls, 0, 1, 1, "1 adds two walls that make an S-shaped corridor"},
    {"excite", &excite, 0, 1, 0, "chance that an open cell starts excited"},
    {"steps", &steps, 0, 1e9, 1, "steps per run"},
    {"every", &every, 1, 1e9, 1, "steps between samples"},
    {"box", &box, 0, 1, 0, "gathered once bbr <= box; 0 turns the check off"},
    {"limit", &limit, 0, 1e9, 1, "a run not gathered after 'steps' goes on, unsampled, up to this time"},
    {"runs", &runs, 1, 1e9, 1, "number of runs"},
    {"seed", &seed, 0, 1e15, 1, "seed of the first run; later runs count up"},
    {"ppm", &ppm, 0, 1, 1, "1 writes frame_<t>.ppm at each sample of the first run"},
};
enum { NOPT = sizeof opt / sizeof *opt };

static int W, H, M, NB, wrap;
static uint8_t *state, *pop, *pop2, *sees_wave, *blocked;
static const int DX[8] = {1, 0, -1, 0, 1, -1, -1, 1}, DY[8] = {0, 1, 0, -1, 1, 1, -1, -1};

/* A uniform number in [0,1) that depends only on (seed, time, cell, purpose). */
enum { ROCK, AGENT, EXCITE, TRANSMIT, EMIT, AGITATE, CHOOSE };
static uint64_t key;
static uint64_t mix(uint64_t z) { /* SplitMix64 */
    z += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}
static double draw(int t, int c, int purpose) {
    return (mix(mix(key + t) ^ mix((uint64_t)c * 8 + purpose)) >> 11) * 0x1p-53;
}

static void init(void) {
    for (int y = 0; y < H; y++)
        for (int x = 0; x < W; x++) {
            int c = y * W + x;
            int wall = (x == W / 3 && y < 2 * H / 3) || (x == 2 * W / 3 && y >= H / 3);
            blocked[c] = (walls && wall) || draw(0, c, ROCK) < rocks;
            pop[c] = !blocked[c] && draw(0, c, AGENT) < dens;
            state[c] = !blocked[c] && draw(0, c, EXCITE) < excite ? M : 0;
        }
}

/* Neighbour d of (x,y), or -1 beyond the edge. */
static int neighbour(int x, int y, int d) {
    int u = x + DX[d], v = y + DY[d];
    if (u >= 0 && u < W && v >= 0 && v < H) return v * W + u;
    return wrap ? (v + H) % H * W + (u + W) % W : -1;
}

/* Time t to t+1. Every decision reads state and pop as they were at time t. */
static void step(int t) {
    int cells = W * H;
    memset(sees_wave, 0, cells);
    memcpy(pop2, pop, cells);
    for (int y = 0; y < H; y++)
        for (int x = 0; x < W; x++) {
            int c = y * W + x;
            if (state[c] == M) /* an excited cell is seen by its neighbours */
                for (int d = 0; d < NB; d++) {
                    int e = neighbour(x, y, d);
                    if (e >= 0) sees_wave[e] = 1;
                }
            if (!pop[c]) continue;
            int agitated = draw(t, c, AGITATE) < pA, target[8], n = 0;
            if (!agitated && state[c] != 0) continue;
            for (int d = 0; d < NB; d++) { /* one agent may leave for a free neighbour */
                int e = neighbour(x, y, d);
                if (e >= 0 && !blocked[e] && pop[e] < 2 && (agitated || state[e] == M)) target[n++] = e;
            }
            if (n) pop2[c]--, pop2[target[(int)(draw(t, c, CHOOSE) * n)]]++;
        }
    for (int c = 0; c < cells; c++) {
        if (state[c] > 0)
            state[c]--;
        else if ((sees_wave[c] && !blocked[c] && draw(t, c, TRANSMIT) < pT) || (pop[c] && draw(t, c, EMIT) < pE))
            state[c] = M;
    }
    memcpy(pop, pop2, cells);
}

enum { BBR, RG, OCC, EXC, NMEASURE };
static long measure(double out[NMEASURE]) { /* returns the number of agents */
    int x0 = W, x1 = -1, y0 = H, y1 = -1;
    long n = 0, sx = 0, sy = 0, occupied = 0, excited = 0;
    double sq = 0;
    for (int y = 0; y < H; y++)
        for (int x = 0; x < W; x++) {
            long p = pop[y * W + x];
            excited += state[y * W + x] == M;
            if (!p) continue;
            if (x < x0) x0 = x;
            if (x > x1) x1 = x;
            if (y < y0) y0 = y;
            if (y > y1) y1 = y;
            occupied++, n += p, sx += p * x, sy += p * y, sq += p * (x * x + y * y);
        }
    out[BBR] = n ? (x1 - x0 + 1.0) * (y1 - y0 + 1.0) / (W * H) : 0;
    out[RG] = n ? sqrt(fmax(0, sq / n - pow((double)sx / n, 2) - pow((double)sy / n, 2))) : 0;
    out[OCC] = n ? (double)n / occupied : 0;
    out[EXC] = (double)excited / (W * H);
    return n;
}

static void picture(int t) {
    char name[32];
    snprintf(name, sizeof name, "frame_%d.ppm", t);
    FILE *f = fopen(name, "wb");
    if (!f) perror(name), exit(1);
    fprintf(f, "P6 %d %d 255\n", W, H);
    for (int c = 0; c < W * H; c++)
        fwrite(blocked[c]      ? "\x20\x60\xe0"
               : pop[c] > 1    ? "\0\0\0"
               : pop[c]        ? "\0\x90\0"
               : state[c] == M ? "\xff\x80\x40"
               : state[c]      ? "\xff\xd8\xb0"
                               : "\xff\xff\xff",
               1, 3, f);
    fclose(f);
}

typedef struct {
    double n, mean, m2;
} Stat; /* Welford's running mean and variance */
static void add(Stat *s, double x) {
    double d = x - s->mean;
    s->n++, s->mean += d / s->n, s->m2 += d * (x - s->mean);
}
static void show(const char *name, Stat s) {
    printf("  %s %.5g sd %.3g", name, s.mean, s.n > 1 ? sqrt(s.m2 / (s.n - 1)) : 0);
}

static int parse(const char *arg) {
    for (int i = 0; i < NOPT; i++) {
        size_t k = strlen(opt[i].name);
        if (strncmp(arg, opt[i].name, k) != 0 || arg[k] != '=') continue;
        char *end;
        double v = *opt[i].v = strtod(arg + k + 1, &end);
        return end > arg + k + 1 && !*end && v >= opt[i].lo && v <= opt[i].hi && (!opt[i].whole || v == floor(v)) &&
               (nb == 4 || nb == 8);
    }
    return 0;
}

int main(int argc, char **argv) {
    for (int a = 1; a < argc; a++)
        if (!parse(argv[a])) {
            fprintf(stderr, "bad argument '%s'; give name=value from:\n", argv[a]);
            for (int i = 0; i < NOPT; i++) fprintf(stderr, "  %-7s%s\n", opt[i].name, opt[i].help);
            return 2;
        }
    W = w, H = h, M = m, NB = nb, wrap = torus;
    int period = every, samples = steps / period + 1;
    size_t cells = (size_t)W * H;
    uint8_t *mem = calloc(5, cells);
    Stat(*at)[NMEASURE] = calloc(samples, sizeof *at), T = {0}, lnT = {0};
    if (!mem || !at) fputs("out of memory\n", stderr), exit(1);
    state = mem, sees_wave = mem + cells, pop = mem + 2 * cells, pop2 = mem + 3 * cells, blocked = mem + 4 * cells;

    double v[NMEASURE];
    for (int r = 0; r < runs; r++) {
        key = mix((uint64_t)seed + r);
        init();
        long agents = measure(v);
        for (int t = 0, waiting = box > 0 && agents;; t++) {
            int sample = t <= steps && t % period == 0;
            if ((sample || waiting) && measure(v) != agents) fputs("agents lost\n", stderr), exit(1);
            if (waiting && v[BBR] <= box) waiting = 0, add(&T, t), add(&lnT, log(t ? t : 1));
            for (int k = 0; sample && k < NMEASURE; k++) add(&at[t / period][k], v[k]);
            if (sample && ppm && r == 0) picture(t);
            if (t >= steps && (!waiting || t >= limit)) break;
            step(t);
        }
    }
    for (int i = 0; i < samples; i++) {
        printf("t %d", i * period);
        show("bbr", at[i][BBR]), show("rg", at[i][RG]), show("occ", at[i][OCC]), show("exc", at[i][EXC]);
        puts("");
    }
    printf("gathered %.0f of %.0f", T.n, runs), show("T", T), show("lnT", lnT), puts("");
    free(mem), free(at);
    return 0;
}
