/* Checks each instruction set that the processor runs against portable C, bit for bit, and prints their names.
 * It needs no Python, so that .ci/kernels can build it for other processors. */
#include <stdio.h>
#include <stdlib.h>

#include "instruction_sets.h"

enum { MOST_ROWS = 19, MOST_COLUMNS = 160, MOST_DEPTH = 112, MOST_COUNT = 150, ROOM = 4096 };

static float first[4 * ROOM], second[ROOM], third[ROOM];
static uint8_t levels[ROOM];
static int8_t weights[MOST_COLUMNS * MOST_DEPTH];
static float float_weights[MOST_COLUMNS * MOST_DEPTH];
static _Alignas(64) char packed[8 * sizeof weights];

typedef struct {
    float floats[ROOM], memory[ROOM];
    uint8_t bytes[ROOM];
    int32_t places[ROOM];
} Results;

static int random_between(int least, int most) { return least + rand() % (most - least + 1); }

static void fill_floats(float *values, size_t count) {
    while (count--) values[count] = random_between(-9999, 9999) / 77.0f;
}

static void draw_inputs(void) {
    /* Small weights, large ones and the extremes each take their own way through AVX2. */
    int largest = random_between(1, LARGEST_WEIGHT), only_extremes = rand() % 2;
    for (size_t i = 0; i < sizeof weights; i++)
        weights[i] = (int8_t)(only_extremes ? largest * (rand() % 2 ? 1 : -1) : random_between(-largest, largest));
    for (size_t i = 0; i < ROOM; i++) levels[i] = (uint8_t)(only_extremes ? 255 * (rand() % 4 > 0) : rand() % 256);
    fill_floats(first, 4 * ROOM);
    fill_floats(second, ROOM);
    fill_floats(third, ROOM);
    fill_floats(float_weights, MOST_COLUMNS * MOST_DEPTH);
}

static Matrix matrix_for(int round) {
    int depth = DEPTH_BLOCK * (1 + round % (MOST_DEPTH / DEPTH_BLOCK));
    int columns = COLUMN_BLOCK * (1 + round % (MOST_COLUMNS / COLUMN_BLOCK));
    Matrix matrix = {depth, columns, packed, float_weights, second, third};
    return matrix;
}

static void multiply_bytes(const Kernels *kernels, int round, Results *out) {
    Matrix matrix = matrix_for(round);
    kernels->pack(weights, matrix.columns, matrix.depth, packed);
    /* An odd stride, as when a window's rows overlap. */
    kernels->multiply_bytes(&matrix, levels, 1 + round % MOST_ROWS, 37, out->floats);
}

static void multiply_floats(const Kernels *kernels, int round, Results *out) {
    Matrix matrix = matrix_for(round);
    kernels->steps->multiply_floats(&matrix, first, 1 + round % MOST_ROWS, 37, out->floats);
}

static void quantise(const Kernels *kernels, int count, Results *out) {
    float unusual[ROOM];
    memcpy(unusual, first, sizeof unusual);
    unusual[count / 2] = count % 3 ? (count % 2 ? INFINITY : -INFINITY) : NAN;
    for (int i = 0; i < count; i++) out->memory[i] = second[i] / 64;
    kernels->steps->quantise(unusual, count, out->memory, third, out->bytes);
}

static void add_rows(const Kernels *kernels, int count, Results *out) {
    kernels->steps->add(out->floats, first, count);
    kernels->steps->add_bytes(out->floats, weights, 0.37f, count);
    kernels->steps->add_positive(out->floats, second, count);
}

static void scan(const Kernels *kernels, int count, Results *out) {
    for (int word = 0; word < 3; word++)
        kernels->steps->scan_step(out->floats, out->memory, first + 3 * count * word, count, count);
}

static void hidden(const Kernels *kernels, int count, Results *out) {
    const float *rows[] = {first, second, third, first + ROOM};
    kernels->steps->hidden(rows, 1 + count % 4, count, out->floats);
}

static void rank(const Kernels *kernels, int count, Results *out) {
    out->floats[0] = kernels->steps->largest(first, count);
    out->places[0] = kernels->steps->at_least(first, count, first[count / 2], out->places + 1);
}

static const struct {
    const char *name;
    void (*run)(const Kernels *kernels, int round, Results *out);
} CHECKS[] = {
    {"multiply_bytes", multiply_bytes}, {"multiply_floats", multiply_floats}, {"quantise", quantise},
    {"add_rows", add_rows}, {"scan", scan}, {"hidden", hidden}, {"rank", rank},
};

static int agrees(const Kernels *kernels) {
    static Results wanted, found;
    for (int round = 1; round <= MOST_COUNT; round++) {
        draw_inputs();
        for (size_t i = 0; i < sizeof CHECKS / sizeof *CHECKS; i++) {
            memset(&wanted, 0, sizeof wanted);
            memset(&found, 0, sizeof found);
            CHECKS[i].run(&portable_kernels, round, &wanted);
            CHECKS[i].run(kernels, round, &found);
            if (memcmp(&wanted, &found, sizeof found)) {
                fprintf(stderr, "%s differs from portable C in %s, round %d\n", kernels->name, CHECKS[i].name, round);
                return 0;
            }
        }
    }
    return 1;
}

int main(void) {
    printf("%s", ALL_KERNELS[0]->name);
    for (int i = 1; i < KERNEL_COUNT; i++) {
        if (!ALL_KERNELS[i]->is_supported()) continue;
        if (!agrees(ALL_KERNELS[i])) return 1;
        printf(" %s", ALL_KERNELS[i]->name);
    }
    return 0;
}
