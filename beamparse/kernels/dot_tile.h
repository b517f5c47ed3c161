/* The packing and the tile of every set with an instruction that adds four products of bytes to each 32-bit lane.
 *
 * Beside what products.h needs, the includer defines V(name) for its vectors, SET(add_dots), and SET(spread), which
 * puts four inputs in every lane. If that makes them signed, it defines SIGNED_INPUTS. */
#ifndef BEAMPARSE_PANELS
#define BEAMPARSE_PANELS
enum { PANEL = 16 };

/* As [columns / PANEL][depth / 4][PANEL][4], then 128 times each column's sum, which signed inputs leave out. */
static size_t pack_panels(const int8_t *weights, int columns, int depth, void *out) {
    size_t size = (size_t)columns * depth;
    for (int column = 0; out && column < columns; column++, weights += depth) {
        int8_t *panel = (int8_t *)out + (size_t)(column - column % PANEL) * depth + column % PANEL * 4;
        int32_t sum = 0;
        for (int k = 0; k < depth; k += 4) memcpy(panel + k * PANEL, weights + k, 4);
        for (int k = 0; k < depth; k++) sum += weights[k];
        ((int32_t *)((int8_t *)out + size))[column] = 128 * sum;
    }
    return size + sizeof(int32_t) * columns;
}
#endif

TARGET INLINE void SET(tile)(const Matrix *matrix, const uint8_t *in, const int rows, int stride, int column,
                             const int columns, float *out) {
    enum { LANES = sizeof(V(Ints)) / sizeof(int32_t), MOST_VECTORS = 2 * TILE_COLUMNS / LANES };
    const int vectors = columns / LANES;
    const size_t depth = matrix->depth;
    const int8_t *weights = (const int8_t *)matrix->packed + column * depth;
    V(Ints) sums[TILE_ROWS][MOST_VECTORS], block[MOST_VECTORS];
    UNROLL for (int r = 0; r < rows; r++) {
        UNROLL for (int v = 0; v < vectors; v++) {
#ifdef SIGNED_INPUTS
            const int32_t *left_out = (const int32_t *)((const int8_t *)matrix->packed + matrix->columns * depth);
            sums[r][v] = V(load_ints)(left_out + column + v * LANES);
#else
            sums[r][v] = V(zero_ints)();
#endif
        }
    }
    size_t k = 0;
    do {
        UNROLL for (int v = 0; v < vectors; v++)
            block[v] = V(load_ints)(weights + v * LANES / PANEL * PANEL * depth + k * PANEL + v * LANES % PANEL * 4);
        UNROLL for (int r = 0; r < rows; r++) {
            V(Ints) inputs = SET(spread)(four_bytes(in + (size_t)r * stride + k));
            UNROLL for (int v = 0; v < vectors; v++) sums[r][v] = SET(add_dots)(sums[r][v], inputs, block[v]);
        }
    } while ((k += 4) < depth);
    UNROLL for (int r = 0; r < rows; r++) {
        UNROLL for (int v = 0; v < vectors; v++) V(store_outputs)(matrix, r, column + v * LANES, sums[r][v], out);
    }
}

#undef SIGNED_INPUTS
