/* All the arithmetic but the integer products, written once and included for each kind of vector.
 *
 * The includer defines TARGET and V(name), which names its own `Floats` and `Ints`, the operations on them that
 * sets/portable.h lists, and what is defined here. What is left over after whole vectors goes to the portable code. */
#define LANES ((int)(sizeof(V(Floats)) / sizeof(float)))
#define HAS_REST(done, count) (LANES > 1 && (done) < (count))

TARGET static inline void V(quantise)(const float *__restrict in, int count, const float *__restrict scale,
                                      const float *__restrict zero, uint8_t *__restrict out) {
    int i = 0;
    for (; i + LANES <= count; i += LANES) {
        V(Floats) level = V(plus)(V(times)(V(load)(in + i), V(load)(scale + i)), V(load)(zero + i));
        V(store_bytes)(out + i, V(min)(V(max)(level, V(all)(0)), V(all)(255)));
    }
    if (HAS_REST(i, count)) portable_quantise(in + i, count - i, scale + i, zero + i, out + i);
}

/* From the integer sums of some columns to their outputs. */
TARGET INLINE void V(store_outputs)(const Matrix *matrix, size_t row, int column, V(Ints) sums, float *out) {
    V(Floats) scaled = V(times)(V(as_floats)(sums), V(load)(matrix->scale + column));
    V(store)(out + row * matrix->columns + column, V(plus)(scaled, V(load)(matrix->bias + column)));
}

TARGET static void V(multiply_floats)(const Matrix *matrix, const float *in, int rows, int stride, float *out) {
    enum { VECTORS = COLUMN_BLOCK / LANES };
    for (int column = 0; column < matrix->columns; column += COLUMN_BLOCK)
        for (size_t r = 0; r < (size_t)rows; r += 2) {
            /* Two rows share each load of weights. An odd last row is its own partner. */
            size_t partner = r + (r + 1 < (size_t)rows);
            const float *weights = matrix->floats + column, *first = in + r * stride, *second = in + partner * stride;
            V(Floats) sums[VECTORS], partners[VECTORS];
            for (int v = 0; v < VECTORS; v++) sums[v] = partners[v] = V(load)(matrix->bias + column + v * LANES);
            for (size_t k = 0; k < (size_t)matrix->depth; k++, weights += matrix->columns)
                for (int v = 0; v < VECTORS; v++) {
                    sums[v] = V(plus)(sums[v], V(times)(V(all)(first[k]), V(load)(weights + v * LANES)));
                    partners[v] = V(plus)(partners[v], V(times)(V(all)(second[k]), V(load)(weights + v * LANES)));
                }
            for (int v = 0; v < VECTORS; v++) {
                V(store)(out + r * matrix->columns + column + v * LANES, sums[v]);
                V(store)(out + partner * matrix->columns + column + v * LANES, partners[v]);
            }
        }
}

TARGET static inline void V(add_bytes)(float *__restrict sum, const int8_t *__restrict row, float scale, int count) {
    int i = 0;
    for (; i + LANES <= count; i += LANES)
        V(store)(sum + i, V(plus)(V(load)(sum + i), V(times)(V(load_bytes)(row + i), V(all)(scale))));
    if (HAS_REST(i, count)) portable_add_bytes(sum + i, row + i, scale, count - i);
}

TARGET static inline void V(add)(float *__restrict sum, const float *__restrict row, int count) {
    int i = 0;
    for (; i + LANES <= count; i += LANES) V(store)(sum + i, V(plus)(V(load)(sum + i), V(load)(row + i)));
    if (HAS_REST(i, count)) portable_add(sum + i, row + i, count - i);
}

TARGET static inline void V(add_positive)(float *__restrict sum, const float *__restrict row, int count) {
    int i = 0;
    for (; i + LANES <= count; i += LANES)
        V(store)(sum + i, V(plus)(V(load)(sum + i), V(max)(V(load)(row + i), V(all)(0))));
    if (HAS_REST(i, count)) portable_add_positive(sum + i, row + i, count - i);
}

/* An S-curve from 0 to 1 that needs no exponential. */
TARGET INLINE V(Floats) V(gate)(V(Floats) x) {
    return V(plus)(V(all)(0.5f), V(over)(V(times)(V(all)(0.5f), x), V(plus)(V(all)(1), V(abs)(x))));
}

/* One word of a gated recurrence: `gates` holds the news, the keep gate and the show gate, `width` apart. */
TARGET static inline void V(scan_step)(float *__restrict sum, float *__restrict memory, const float *__restrict gates,
                                       int width, int count) {
    int i = 0;
    for (; i + LANES <= count; i += LANES) {
        V(Floats) news = V(load)(gates + i);
        V(Floats) keep = V(gate)(V(load)(gates + width + i)), show = V(gate)(V(load)(gates + 2 * width + i));
        V(Floats) kept = V(plus)(news, V(times)(keep, V(minus)(V(load)(memory + i), news)));
        V(store)(memory + i, kept);
        V(store)(sum + i, V(plus)(V(load)(sum + i), V(times)(show, kept)));
    }
    if (HAS_REST(i, count)) portable_scan_step(sum + i, memory + i, gates + i, width, count - i);
}

/* The ReLU of a sum of rows. It reads and writes whole blocks, so the rows need slack after them. */
TARGET static void V(hidden)(const float **rows, int row_count, int count, float *out) {
    enum { BLOCK = 64, VECTORS = BLOCK / LANES };
    for (int start = 0; start < count; start += BLOCK) {
        V(Floats) sums[VECTORS];
        UNROLL for (int v = 0; v < VECTORS; v++) sums[v] = V(load)(rows[0] + start + v * LANES);
        for (int r = 1; r < row_count; r++) {
            const float *row = rows[r] + start;
            UNROLL for (int v = 0; v < VECTORS; v++) sums[v] = V(plus)(sums[v], V(load)(row + v * LANES));
        }
        UNROLL for (int v = 0; v < VECTORS; v++) V(store)(out + start + v * LANES, V(max)(sums[v], V(all)(0)));
    }
}

TARGET static inline float V(largest)(const float *values, int count) {
    if (LANES > 1 && count < LANES) return portable_largest(values, count);
    V(Floats) best = V(max)(V(load)(values + count - LANES), V(all)(-INFINITY));
    for (int i = 0; i + LANES < count; i += LANES) best = V(max)(V(load)(values + i), best);
    return V(largest_lane)(best);
}

/* List the places whose value reaches the threshold, and count them. */
TARGET static int V(at_least)(const float *values, int count, float threshold, int32_t *places) {
    enum { BLOCK = LANES > 1 ? 64 : 1 };
    int found = 0;
    for (int start = 0; start < count; start += BLOCK) {
        uint64_t bits = 0;
        UNROLL for (int i = 0; i < BLOCK; i += LANES)
            bits |= (uint64_t)V(not_below)(V(load)(values + start + i), V(all)(threshold)) << i;
        if (count - start < BLOCK) bits &= (1ull << (count - start)) - 1;
        for (; bits; bits &= bits - 1) places[found++] = start + lowest_bit(bits);
    }
    return found;
}

static const FloatSteps V(steps) = {
    V(quantise),  V(multiply_floats), V(add_bytes), V(add),      V(add_positive),
    V(scan_step), V(hidden),          V(largest),   V(at_least),
};

#undef LANES
#undef HAS_REST
