/* The kernels, included once for each instruction set. Without LANES only the plain loops remain. */

TARGET static void NAME(quantise)(const float *in, int count, const float *scale, const float *zero, uint8_t *out) {
    int i = 0;
#ifdef LANES
    for (; i + LANES <= count; i += LANES) {
        FLOATS level = V(add_ps)(V(mul_ps)(V(loadu_ps)(in + i), V(loadu_ps)(scale + i)), V(loadu_ps)(zero + i));
        STORE_BYTES(out + i, V(cvttps_epi32)(V(min_ps)(V(max_ps)(level, V(setzero_ps)()), V(set1_ps)(255))));
    }
#endif
    for (; i < count; i++) {
        float level = in[i] * scale[i] + zero[i];
        level = level > 0 ? level : 0;
        out[i] = (uint8_t)(level < 255 ? level : 255);
    }
}

#ifdef LANES
/* `rows` and `vectors` are constants at each call, so the sums stay in registers. */
TARGET INLINE void NAME(tile)(const Matrix *matrix, const uint8_t *in, const int rows, int stride, int column,
                              const int vectors, float *out) {
    const size_t depth = matrix->depth, columns = matrix->columns;
    const int8_t *weights = matrix->bytes + column * depth;
    INTS sums[TILE_ROWS * TILE_VECTORS], block[TILE_VECTORS];
    _Pragma("GCC unroll 24") for (int i = 0; i < rows * vectors; i++) sums[i] = V(set1_epi32)(0);
    size_t k = 0;
    do {
        _Pragma("GCC unroll 4") for (int v = 0; v < vectors; v++)
            block[v] = LOAD_INTS(weights + v * LANES / PANEL * PANEL * depth + k * PANEL + v * LANES % PANEL * 4);
        _Pragma("GCC unroll 6") for (int r = 0; r < rows; r++) {
            int32_t four;
            memcpy(&four, in + (size_t)r * stride + k, 4);
            INTS inputs = V(set1_epi32)(four);
            _Pragma("GCC unroll 4") for (int v = 0; v < vectors; v++)
                ADD_DOT(sums[r * vectors + v], inputs, block[v]);
        }
    } while ((k += 4) < depth);
    _Pragma("GCC unroll 4") for (int v = 0; v < vectors; v++) {
        int at = column + v * LANES;
        FLOATS scale = V(loadu_ps)(matrix->scale + at), bias = V(loadu_ps)(matrix->bias + at);
        _Pragma("GCC unroll 6") for (int r = 0; r < rows; r++)
            V(storeu_ps)(out + r * columns + at, V(add_ps)(V(mul_ps)(V(cvtepi32_ps)(sums[r * vectors + v]), scale), bias));
    }
}

TARGET INLINE void NAME(strip)(const Matrix *matrix, const uint8_t *in, int rows, int stride, int column,
                               const int vectors, float *out) {
    for (; rows > 0; rows -= TILE_ROWS, in += TILE_ROWS * stride, out += TILE_ROWS * matrix->columns)
        switch (rows) {
        case 1: NAME(tile)(matrix, in, 1, stride, column, vectors, out); break;
        case 2: NAME(tile)(matrix, in, 2, stride, column, vectors, out); break;
        case 3: NAME(tile)(matrix, in, 3, stride, column, vectors, out); break;
        case 4: NAME(tile)(matrix, in, 4, stride, column, vectors, out); break;
        case 5: NAME(tile)(matrix, in, 5, stride, column, vectors, out); break;
        default: NAME(tile)(matrix, in, TILE_ROWS, stride, column, vectors, out);
        }
}
#endif

TARGET static void NAME(multiply_bytes)(const Matrix *matrix, const uint8_t *in, int rows, int stride, float *out) {
    int column = 0;
#ifdef LANES
    for (; column + TILE_VECTORS * LANES <= matrix->columns; column += TILE_VECTORS * LANES)
        NAME(strip)(matrix, in, rows, stride, column, TILE_VECTORS, out);
    if (column < matrix->columns) NAME(strip)(matrix, in, rows, stride, column, 2, out);
#else
    /* Plain dot products of 16-bit numbers are what compilers vectorise well. */
    for (const size_t depth = matrix->depth; column < matrix->columns; column += 4)
        for (size_t r = 0; r < (size_t)rows; r++) {
            const int16_t *weights = matrix->shorts + column * depth;
            int32_t sums[4] = {0};
            for (size_t k = 0; k < depth; k++)
                for (int c = 0; c < 4; c++) sums[c] += (int16_t)in[r * stride + k] * weights[c * depth + k];
            for (int c = 0; c < 4; c++)
                out[r * matrix->columns + column + c] = sums[c] * matrix->scale[column + c] + matrix->bias[column + c];
        }
#endif
}

TARGET static void NAME(multiply_floats)(const Matrix *matrix, const float *in, int rows, int stride, float *out) {
#ifdef LANES
    typedef FLOATS Lanes;
#else
    typedef float Lanes;
#endif
    enum { STEP = sizeof(Lanes) / sizeof(float), BLOCK = COLUMN_BLOCK / STEP };
    for (int column = 0; column < matrix->columns; column += COLUMN_BLOCK)
        for (size_t r = 0; r < (size_t)rows; r += 2) {
            /* Two rows share each load of weights. An odd last row is its own partner. */
            size_t partner = r + (r + 1 < (size_t)rows);
            const float *weights = matrix->floats + column, *first = in + r * stride, *second = in + partner * stride;
            Lanes sums[BLOCK], partners[BLOCK];
            for (int v = 0; v < BLOCK; v++) sums[v] = partners[v] = ((const Lanes *)(matrix->bias + column))[v];
            for (size_t k = 0; k < (size_t)matrix->depth; k++, weights += matrix->columns)
                for (int v = 0; v < BLOCK; v++) {
                    sums[v] += first[k] * ((const Lanes *)weights)[v];
                    partners[v] += second[k] * ((const Lanes *)weights)[v];
                }
            for (int v = 0; v < BLOCK; v++) {
                ((Lanes *)(out + r * matrix->columns + column))[v] = sums[v];
                ((Lanes *)(out + partner * matrix->columns + column))[v] = partners[v];
            }
        }
}

TARGET static void NAME(add_bytes)(float *__restrict sum, const int8_t *__restrict row, float scale, int count) {
    int i = 0;
#ifdef LANES
    for (; i + LANES <= count; i += LANES)
        V(storeu_ps)(sum + i, V(loadu_ps)(sum + i) + V(cvtepi32_ps)(LOAD_BYTES(row + i)) * scale);
#endif
    for (; i < count; i++) sum[i] += row[i] * scale;
}

TARGET static void NAME(add)(float *__restrict sum, const float *__restrict row, int count) {
    for (int i = 0; i < count; i++) sum[i] += row[i];
}

TARGET static void NAME(add_positive)(float *__restrict sum, const float *__restrict row, int count) {
    for (int i = 0; i < count; i++) sum[i] += row[i] > 0 ? row[i] : 0;
}

/* One word of a gated recurrence: `gates` holds the news, the keep gate and the show gate, `width` apart. */
TARGET static void NAME(scan_step)(float *__restrict sum, float *__restrict memory, const float *__restrict gates,
                                   int width, int count) {
    const float *keep = gates + width, *show = keep + width;
    for (int i = 0; i < count; i++) {
        memory[i] = gates[i] + (0.5f + 0.5f * keep[i] / (1 + fabsf(keep[i]))) * (memory[i] - gates[i]);
        sum[i] += (0.5f + 0.5f * show[i] / (1 + fabsf(show[i]))) * memory[i];
    }
}

/* The ReLU of a sum of rows. Reads and writes whole blocks, so the rows need slack after them. */
TARGET static void NAME(hidden)(const float **rows, int row_count, int count, float *out) {
    for (int start = 0; start < count; start += 64) {
#ifdef LANES
        FLOATS sums[64 / LANES];
        _Pragma("GCC unroll 8") for (int v = 0; v < 64 / LANES; v++) sums[v] = V(loadu_ps)(rows[0] + start + v * LANES);
        for (int r = 1; r < row_count; r++) {
            const float *row = rows[r] + start;
            _Pragma("GCC unroll 8") for (int v = 0; v < 64 / LANES; v++) sums[v] += V(loadu_ps)(row + v * LANES);
        }
        _Pragma("GCC unroll 8") for (int v = 0; v < 64 / LANES; v++)
            V(storeu_ps)(out + start + v * LANES, V(max_ps)(sums[v], V(setzero_ps)()));
#else
        float sums[64];
        for (int i = 0; i < 64; i++) sums[i] = rows[0][start + i];
        for (int r = 1; r < row_count; r++)
            for (int i = 0; i < 64; i++) sums[i] += rows[r][start + i];
        for (int i = 0; i < 64; i++) out[start + i] = sums[i] > 0 ? sums[i] : 0;
#endif
    }
}

TARGET static float NAME(largest)(const float *values, int count) {
    float best = -INFINITY;
#ifdef LANES
    if (count >= LANES) {
        FLOATS lanes = V(loadu_ps)(values + count - LANES);
        for (int i = 0; i + LANES < count; i += LANES) lanes = V(max_ps)(lanes, V(loadu_ps)(values + i));
        return LARGEST_LANE(lanes);
    }
#endif
    for (int i = 0; i < count; i++) best = values[i] > best ? values[i] : best;
    return best;
}

/* List the places whose value reaches the threshold, and count them. */
TARGET static int NAME(at_least)(const float *values, int count, float threshold, int32_t *places) {
    int found = 0;
#ifdef LANES
    for (int start = 0; start < count; start += 64) {
        uint64_t bits = 0;
        _Pragma("GCC unroll 8") for (int i = 0; i < 64; i += LANES)
            bits |= (uint64_t)AT_LEAST(V(loadu_ps)(values + start + i), V(set1_ps)(threshold)) << i;
        if (count - start < 64) bits &= (1ull << (count - start)) - 1;
        for (; bits; bits &= bits - 1) places[found++] = start + __builtin_ctzll(bits);
    }
#else
    for (int i = 0; i < count; i++)
        if (values[i] >= threshold) places[found++] = i;
#endif
    return found;
}

static const Kernels NAME(kernels) = {
    SET_NAME,           NAME(quantise),  NAME(multiply_bytes), NAME(multiply_floats), NAME(add_bytes), NAME(add),
    NAME(add_positive), NAME(scan_step), NAME(hidden),         NAME(largest),         NAME(at_least),
};

#undef NAME
#undef SET_NAME
#undef TARGET
#undef LANES
#undef TILE_ROWS
#undef TILE_VECTORS
#undef V
#undef INTS
#undef FLOATS
#undef LOAD_INTS
#undef ADD_DOT
#undef LOAD_BYTES
#undef AT_LEAST
#undef LARGEST_LANE
#undef STORE_BYTES
