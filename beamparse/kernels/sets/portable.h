/* Plain C, for any processor. Its vectors have one lane, and show what each operation means. */
#define TARGET
#define V(name) portable_##name
#define SET(name) portable_##name

typedef float portable_Floats;
typedef int32_t portable_Ints;
INLINE float portable_as_floats(int32_t a) { return (float)a; }
INLINE float portable_load(const float *address) { return *address; }
INLINE void portable_store(float *address, float a) { *address = a; }
INLINE float portable_load_bytes(const int8_t *address) { return *address; }
INLINE void portable_store_bytes(uint8_t *address, float a) { *address = (uint8_t)a; }
INLINE float portable_all(float value) { return value; }
INLINE float portable_plus(float a, float b) { return a + b; }
INLINE float portable_minus(float a, float b) { return a - b; }
INLINE float portable_times(float a, float b) { return a * b; }
INLINE float portable_over(float a, float b) { return a / b; }
INLINE float portable_abs(float a) { return fabsf(a); }
/* These two give `b` if `a` is not a number. */
INLINE float portable_max(float a, float b) { return a > b ? a : b; }
INLINE float portable_min(float a, float b) { return a < b ? a : b; }
INLINE float portable_largest_lane(float a) { return a; }
/* A bit for each lane. */
INLINE unsigned portable_not_below(float a, float b) { return a >= b; }
#include "../float_steps.h"

INLINE int32_t four_bytes(const uint8_t *address) {
    int32_t four;
    memcpy(&four, address, 4);
    return four;
}

/* Plain dot products of 16-bit numbers are what compilers vectorise well. */
static size_t portable_pack(const int8_t *weights, int columns, int depth, void *out) {
    size_t count = (size_t)columns * depth;
    for (size_t i = 0; out && i < count; i++) ((int16_t *)out)[i] = weights[i];
    return count * sizeof(int16_t);
}

#define TILE_ROWS 1
#define TILE_COLUMNS 4
INLINE void portable_tile(const Matrix *matrix, const uint8_t *in, const int rows, int stride, int column,
                          const int columns, float *out) {
    const size_t depth = matrix->depth;
    const int16_t *weights = (const int16_t *)matrix->packed + column * depth;
    int32_t sums[TILE_COLUMNS] = {0};
    for (size_t k = 0; k < depth; k++)
        for (int c = 0; c < columns; c++) sums[c] += (int16_t)in[k] * weights[c * depth + k];
    for (int c = 0; c < columns; c++) portable_store_outputs(matrix, 0, column + c, sums[c], out);
}
#include "../products.h"

static const Kernels portable_kernels = {"portable", always, portable_pack, portable_multiply_bytes, &portable_steps};
