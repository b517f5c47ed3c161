/* AVX2: most x86 processors since 2013. */
#define TARGET TARGETING("avx2")
#define V(name) avx2_##name
#define SET(name) avx2_##name

typedef __m256 avx2_Floats;
typedef __m256i avx2_Ints;
#define avx2_load _mm256_loadu_ps
#define avx2_store _mm256_storeu_ps
#define avx2_all _mm256_set1_ps
#define avx2_plus _mm256_add_ps
#define avx2_minus _mm256_sub_ps
#define avx2_times _mm256_mul_ps
#define avx2_over _mm256_div_ps
#define avx2_max _mm256_max_ps
#define avx2_min _mm256_min_ps
#define avx2_as_floats _mm256_cvtepi32_ps
#define avx2_zero_ints _mm256_setzero_si256
#define avx2_load_ints(address) _mm256_loadu_si256((const __m256i *)(address))
#define avx2_load_bytes(address) _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(_mm_loadl_epi64((const __m128i *)(address))))
#define avx2_abs(a) _mm256_andnot_ps(_mm256_set1_ps(-0.0f), a)
#define avx2_not_below(a, b) _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_GE_OQ))

TARGET INLINE float avx2_largest_lane(__m256 a) {
    __m128 half = _mm_max_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    half = _mm_max_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_max_ss(half, _mm_movehdup_ps(half)));
}

TARGET INLINE void avx2_store_bytes(uint8_t *address, __m256 a) {
    __m256i ints = _mm256_cvttps_epi32(a);
    __m128i shorts = _mm_packs_epi32(_mm256_castsi256_si128(ints), _mm256_extracti128_si256(ints, 1));
    _mm_storel_epi64((__m128i *)address, _mm_packus_epi16(shorts, shorts));
}
#include "../float_steps.h"

/* AVX2 multiplies bytes into 16-bit lanes, and widening those to 32 bits costs a second multiplication. So a run of
 * steps is summed before it is widened. That is exact if each lane's possible sums span no more than 16 bits, and the
 * lane starts from a value that puts the least of them at INT16_MIN. Half a run always fits. */
#define TILE_ROWS 4
#define TILE_COLUMNS 16
enum { RUN_STEPS = DEPTH_BLOCK / 4, RUN_LANES = 2 * TILE_COLUMNS, RUN_VECTORS = 2 };

/* Half a run is stored without the weights that it lacks: the beam's small products wait for memory. */
typedef struct {
    int16_t starts[RUN_LANES];
    int8_t weights[RUN_STEPS][RUN_LANES][2];
} Run;
#define RUN_BYTES(steps) (sizeof(Run) - (RUN_STEPS - (steps)) * sizeof(int8_t[RUN_LANES][2]))

/* The columns of one tile. The places are in bytes from the start of the packed weights. */
typedef struct {
    /* What takes the runs' starts away again. */
    int32_t starts[TILE_COLUMNS];
    /* The runs, whole ones first, and an int32_t for each that says where its inputs start. */
    size_t runs_place, inputs_place, whole_count, half_count;
    char alignment[64 - 4 * sizeof(size_t)];
} Strip;

/* Make a run of some steps from `first_input` on, and return whether its sums fit. */
static int avx2_make_run(const int8_t *weights, int depth, int first_input, int steps, Run *run) {
    int fits = 1;
    for (int lane = 0; lane < RUN_LANES; lane++) {
        int least = 0, most = 0;
        for (int step = 0; step < steps; step++)
            for (int i = 0; i < 2; i++) {
                int8_t weight = weights[(size_t)(lane / 2) * depth + first_input + 4 * step + lane % 2 * 2 + i];
                run->weights[step][lane][i] = weight;
                least += UINT8_MAX * (weight < 0 ? weight : 0);
                most += UINT8_MAX * (weight > 0 ? weight : 0);
            }
        fits &= most - least <= UINT16_MAX;
        run->starts[lane] = (int16_t)(INT16_MIN - least);
    }
    return fits;
}

/* Add a run to its strip, which ends at `size`, and return the new size. */
static size_t avx2_put_run(const Run *run, int steps, int32_t first_input, Strip *strip, size_t size, char *out) {
    size_t number = strip->whole_count + strip->half_count;
    *(steps == RUN_STEPS ? &strip->whole_count : &strip->half_count) += 1;
    for (int lane = 0; lane < RUN_LANES; lane++) strip->starts[lane / 2] -= run->starts[lane];
    if (out) {
        memcpy(out + size, run, RUN_BYTES(steps));
        ((int32_t *)(out + strip->inputs_place))[number] = first_input;
    }
    return size + RUN_BYTES(steps);
}

/* All the Strips, and then for each its list of inputs and its runs. */
static size_t avx2_pack(const int8_t *weights, int columns, int depth, void *out) {
    enum { HALF_STEPS = RUN_STEPS / 2, HALF_BLOCK = DEPTH_BLOCK / 2 };
    const size_t list_bytes = (depth / HALF_BLOCK * sizeof(int32_t) + 63) / 64 * 64;
    size_t size = columns / TILE_COLUMNS * sizeof(Strip);
    for (int number = 0; number < columns / TILE_COLUMNS; number++, weights += (size_t)TILE_COLUMNS * depth) {
        Strip strip = {{0}, size + list_bytes, size, 0, 0, {0}};
        Run run;
        size += list_bytes;
        for (int k = 0; k < depth; k += DEPTH_BLOCK)
            if (avx2_make_run(weights, depth, k, RUN_STEPS, &run))
                size = avx2_put_run(&run, RUN_STEPS, k, &strip, size, out);
        for (int k = 0; k < depth && strip.whole_count < (size_t)depth / DEPTH_BLOCK; k += HALF_BLOCK)
            if (!avx2_make_run(weights, depth, k - k % DEPTH_BLOCK, RUN_STEPS, &run)) {
                avx2_make_run(weights, depth, k, HALF_STEPS, &run);
                size = avx2_put_run(&run, HALF_STEPS, k, &strip, size, out);
            }
        if (out) ((Strip *)out)[number] = strip;
    }
    return size;
}

TARGET INLINE __m256i avx2_add_shorts(__m256i sums, __m256i more) {
#ifdef SUMS_NEED_ASSEMBLY
    __asm__("vpaddw %1, %0, %0" : "+x"(sums) : "x"(more));
    return sums;
#else
    return _mm256_add_epi16(sums, more);
#endif
}

/* Add a run's products to the sums, and return where the next run is. */
TARGET INLINE const char *avx2_add_run(const char *run, const int steps, const uint8_t *in, const int rows, int stride,
                                       __m256i sums[][RUN_VECTORS]) {
    const __m256i *starts = (const __m256i *)run, *weights = starts + RUN_VECTORS;
    __m256i shorts[TILE_ROWS][RUN_VECTORS], block[RUN_VECTORS];
    UNROLL for (int i = 0; i < rows * RUN_VECTORS; i++)
        shorts[i / RUN_VECTORS][i % RUN_VECTORS] = avx2_load_ints(starts + i % RUN_VECTORS);
    UNROLL for (int step = 0; step < steps; step++) {
        UNROLL for (int v = 0; v < RUN_VECTORS; v++) block[v] = avx2_load_ints(weights + step * RUN_VECTORS + v);
        UNROLL for (int r = 0; r < rows; r++) {
            __m256i inputs = _mm256_set1_epi32(four_bytes(in + (size_t)r * stride + 4 * step));
            UNROLL for (int v = 0; v < RUN_VECTORS; v++)
                shorts[r][v] = avx2_add_shorts(shorts[r][v], _mm256_maddubs_epi16(inputs, block[v]));
        }
    }
    UNROLL for (int r = 0; r < rows; r++) {
        UNROLL for (int v = 0; v < RUN_VECTORS; v++)
            sums[r][v] = _mm256_add_epi32(sums[r][v], _mm256_madd_epi16(shorts[r][v], _mm256_set1_epi16(1)));
    }
    return run + RUN_BYTES(steps);
}

TARGET INLINE void avx2_tile(const Matrix *matrix, const uint8_t *in, const int rows, int stride, int column,
                             const int columns, float *out) {
    const Strip *strip = (const Strip *)matrix->packed + column / TILE_COLUMNS;
    const char *run = (const char *)matrix->packed + strip->runs_place;
    const int32_t *first_input = (const int32_t *)((const char *)matrix->packed + strip->inputs_place);
    __m256i sums[TILE_ROWS][RUN_VECTORS];
    UNROLL for (int i = 0; i < rows * RUN_VECTORS; i++)
        sums[i / RUN_VECTORS][i % RUN_VECTORS] = avx2_load_ints(strip->starts + i % RUN_VECTORS * 8);
    for (size_t left = strip->whole_count; left; left--)
        run = avx2_add_run(run, RUN_STEPS, in + *first_input++, rows, stride, sums);
    for (size_t left = strip->half_count; left; left--)
        run = avx2_add_run(run, RUN_STEPS / 2, in + *first_input++, rows, stride, sums);
    UNROLL for (int r = 0; r < rows; r++) {
        UNROLL for (int v = 0; v < RUN_VECTORS; v++) avx2_store_outputs(matrix, r, column + 8 * v, sums[r][v], out);
    }
}
#include "../products.h"

static const Kernels avx2_kernels = {"avx2", has_avx2, avx2_pack, avx2_multiply_bytes, &avx2_steps};
