/* The arithmetic of inference, compiled once for each instruction set and chosen at run time.
 * Integer sums are exact and floats are combined in one fixed order, so all sets give the same bits. */
#ifndef BEAMPARSE_KERNELS_H
#define BEAMPARSE_KERNELS_H
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { COLUMN_BLOCK = 32, PANEL = 16 };

typedef struct {
    int depth, columns;   /* multiples of 4 and of COLUMN_BLOCK */
    const int8_t *bytes;  /* [columns / PANEL][depth / 4][PANEL][4], within +-63 so that AVX2 cannot saturate */
    const int16_t *shorts; /* the same weights as [columns][depth], for portable C */
    const float *floats;  /* [depth][columns], used where there are no bytes */
    const float *scale, *bias;
} Matrix;

typedef struct {
    const char *name;
    void (*quantise)(const float *in, int count, const float *scale, const float *zero, uint8_t *out);
    void (*multiply_bytes)(const Matrix *matrix, const uint8_t *in, int rows, int stride, float *out);
    void (*multiply_floats)(const Matrix *matrix, const float *in, int rows, int stride, float *out);
    void (*add_bytes)(float *sum, const int8_t *row, float scale, int count);
    void (*add)(float *sum, const float *row, int count);
    void (*add_positive)(float *sum, const float *row, int count);
    void (*scan_step)(float *sum, float *memory, const float *gates, int width, int count);
    void (*hidden)(const float **rows, int row_count, int count, float *out);
    float (*largest)(const float *values, int count);
    int (*at_least)(const float *values, int count, float threshold, int32_t *places);
} Kernels;

#ifdef __GNUC__
#define INLINE static inline __attribute__((always_inline))
#define prefetch __builtin_prefetch
#else
#define INLINE static __forceinline
#define prefetch(address) ((void)0)
#endif

#endif
