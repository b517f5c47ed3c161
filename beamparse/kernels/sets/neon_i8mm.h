/* NEON with 8-bit matrix products: Apple's M2, Graviton 3 and later.
 * One instruction multiplies two rows of eight inputs by two columns of eight weights. */
#define TARGET TARGETING_ARM("i8mm")
#define V(name) neon_##name
#define SET(name) neon_i8mm_##name
#define TILE_ROWS 8
#define TILE_COLUMNS 8

/* As [columns / TILE_COLUMNS][depth / 8][TILE_COLUMNS][8]. */
static size_t neon_i8mm_pack(const int8_t *weights, int columns, int depth, void *out) {
    for (int column = 0; out && column < columns; column++, weights += depth) {
        int8_t *strip = (int8_t *)out + (size_t)(column - column % TILE_COLUMNS) * depth + column % TILE_COLUMNS * 8;
        for (int k = 0; k < depth; k += 8) memcpy(strip + k * TILE_COLUMNS, weights + k, 8);
    }
    return (size_t)columns * depth;
}

TARGET INLINE void neon_i8mm_tile(const Matrix *matrix, const uint8_t *in, const int rows, int stride, int column,
                                  const int columns, float *out) {
    enum { COLUMN_PAIRS = TILE_COLUMNS / 2 };
    const int row_pairs = (rows + 1) / 2;
    const size_t depth = matrix->depth;
    const int8_t *weights = (const int8_t *)matrix->packed + column * depth;
    int32x4_t sums[TILE_ROWS / 2][COLUMN_PAIRS];
    int8x16_t low[COLUMN_PAIRS], high[COLUMN_PAIRS];
    UNROLL for (int i = 0; i < row_pairs * COLUMN_PAIRS; i++) sums[i / COLUMN_PAIRS][i % COLUMN_PAIRS] = vdupq_n_s32(0);
    for (size_t k = 0; k < depth; k += 16, weights += 16 * TILE_COLUMNS) {
        UNROLL for (int c = 0; c < COLUMN_PAIRS; c++) {
            low[c] = vld1q_s8(weights + 16 * c);
            high[c] = vld1q_s8(weights + 16 * (COLUMN_PAIRS + c));
        }
        UNROLL for (int r = 0; r < row_pairs; r++) {
            /* An odd last row is its own partner. */
            const uint8_t *first = in + (size_t)2 * r * stride + k, *second = first + (2 * r + 1 < rows) * stride;
            uint64x2_t one = vreinterpretq_u64_u8(vld1q_u8(first)), other = vreinterpretq_u64_u8(vld1q_u8(second));
            uint8x16_t early = vreinterpretq_u8_u64(vzip1q_u64(one, other));
            uint8x16_t late = vreinterpretq_u8_u64(vzip2q_u64(one, other));
            UNROLL for (int c = 0; c < COLUMN_PAIRS; c++)
                sums[r][c] = vusmmlaq_s32(vusmmlaq_s32(sums[r][c], early, low[c]), late, high[c]);
        }
    }
    UNROLL for (int r = 0; r < rows; r++) {
        UNROLL for (int c = 0; c < COLUMN_PAIRS; c += 2) {
            int64x2_t left = vreinterpretq_s64_s32(sums[r / 2][c]), right = vreinterpretq_s64_s32(sums[r / 2][c + 1]);
            int64x2_t row = r % 2 ? vzip2q_s64(left, right) : vzip1q_s64(left, right);
            neon_store_outputs(matrix, r, column + 2 * c, vreinterpretq_s32_s64(row), out);
        }
    }
}
#include "../products.h"

static const Kernels neon_i8mm_kernels = {"neon-i8mm", has_i8mm, neon_i8mm_pack, neon_i8mm_multiply_bytes, &neon_steps};
