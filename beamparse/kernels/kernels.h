/* The arithmetic of inference. It is compiled once for each instruction set, and a layer is bound to one.
 * Integer sums are exact and floats are combined in one fixed order, so all sets give the same bits. */
#ifndef BEAMPARSE_KERNELS_H
#define BEAMPARSE_KERNELS_H
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { COLUMN_BLOCK = 32, DEPTH_BLOCK = 16, LARGEST_WEIGHT = 63 };

typedef struct {
    int depth, columns;  /* multiples of DEPTH_BLOCK and of COLUMN_BLOCK */
    const void *packed;  /* int8 weights, as the set's `pack` laid them out */
    const float *floats; /* [depth][columns], of any depth; used where nothing is packed */
    const float *scale, *bias;
} Matrix;

/* Memory that these read must have the alignment and the slack of a Buffer. */
typedef struct {
    void (*quantise)(const float *in, int count, const float *scale, const float *zero, uint8_t *out);
    void (*multiply_floats)(const Matrix *matrix, const float *in, int rows, int stride, float *out);
    void (*add_bytes)(float *sum, const int8_t *row, float scale, int count);
    void (*add)(float *sum, const float *row, int count);
    void (*add_positive)(float *sum, const float *row, int count);
    void (*scan_step)(float *sum, float *memory, const float *gates, int width, int count);
    void (*hidden)(const float **rows, int row_count, int count, float *out);
    float (*largest)(const float *values, int count);
    int (*at_least)(const float *values, int count, float threshold, int32_t *places);
} FloatSteps;

typedef struct {
    const char *name;
    int (*is_supported)(void);
    /* Lay out weights[columns][depth] in `out`, and return its size. With `out` NULL, only return that. */
    size_t (*pack)(const int8_t *weights, int columns, int depth, void *out);
    void (*multiply_bytes)(const Matrix *matrix, const uint8_t *in, int rows, int stride, float *out);
    const FloatSteps *steps;
} Kernels;

/* All that differs between compilers. MSVC needs no TARGET: it takes any intrinsic anywhere. */
#if defined(__GNUC__) || defined(__clang__)
#define INLINE static inline __attribute__((always_inline))
#define TARGETING(features) __attribute__((target(features)))
#define UNROLL _Pragma("GCC unroll 24")
#define prefetch __builtin_prefetch
#define lowest_bit __builtin_ctzll
#else
#include <intrin.h>
#define INLINE static __forceinline
#define TARGETING(features)
#define UNROLL
#ifdef _M_X64
#define prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#define prefetch(address) ((void)0)
#endif
INLINE int lowest_bit(uint64_t bits) {
    unsigned long place;
    if (_BitScanForward(&place, (unsigned long)bits)) return (int)place;
    _BitScanForward(&place, (unsigned long)(bits >> 32));
    return (int)place + 32;
}
#endif

/* With intrinsics for a tile's sums, GCC and clang copy or reorder them, and run out of registers. */
#if defined(__GNUC__) && !defined(_MSC_VER)
#define SUMS_NEED_ASSEMBLY 1
#endif

#endif
