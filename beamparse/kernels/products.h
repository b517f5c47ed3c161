/* The loop over the tiles of an integer product, written once and included for each instruction set.
 *
 * The includer defines TARGET, SET(name), TILE_ROWS, TILE_COLUMNS, and SET(tile): the outputs of `rows` rows for
 * `columns` columns. Both are constants at each call, so that the tile's sums stay in registers. If it also
 * defines WIDE_TILE_ROWS, products of so few rows get tiles twice as wide. */
#if TILE_ROWS > 8
#error "SET(strip) needs a case for each number of rows"
#endif

#ifdef WIDE_TILE_ROWS
#define MOST_ROWS (columns > TILE_COLUMNS ? WIDE_TILE_ROWS : TILE_ROWS)
#else
#define MOST_ROWS TILE_ROWS
#endif
#define CASE(count) \
    case count: \
        if (count <= MOST_ROWS) SET(tile)(matrix, in, count <= TILE_ROWS ? count : 1, stride, column, columns, out); \
        break

TARGET INLINE void SET(strip)(const Matrix *matrix, const uint8_t *in, int rows, int stride, int column,
                              const int columns, float *out) {
    while (rows > 0) {
        /* A tile of one row would wait for its own sums, so the last two tiles share their rows. */
        int taken = rows <= TILE_ROWS ? rows : rows < 2 * TILE_ROWS ? (rows + 1) / 2 : TILE_ROWS;
        switch (taken) { CASE(1); CASE(2); CASE(3); CASE(4); CASE(5); CASE(6); CASE(7); CASE(8); }
        rows -= taken;
        in += (size_t)taken * stride;
        out += (size_t)taken * matrix->columns;
    }
}

TARGET static void SET(multiply_bytes)(const Matrix *given, const uint8_t *in, int rows, int stride, float *out) {
    /* A vector store may change any memory, for all that the compiler knows, but not a private copy. */
    const Matrix copy = *given, *matrix = &copy;
    int column = 0;
#ifdef WIDE_TILE_ROWS
    /* The beam has few rows, and needs more columns to keep the processor busy. */
    if (rows <= WIDE_TILE_ROWS)
        for (; column + 2 * TILE_COLUMNS <= matrix->columns; column += 2 * TILE_COLUMNS)
            SET(strip)(matrix, in, rows, stride, column, 2 * TILE_COLUMNS, out);
#endif
    for (; column + TILE_COLUMNS <= matrix->columns; column += TILE_COLUMNS)
        SET(strip)(matrix, in, rows, stride, column, TILE_COLUMNS, out);
#if TILE_COLUMNS > 32
    for (; column < matrix->columns; column += COLUMN_BLOCK)
        SET(strip)(matrix, in, rows, stride, column, COLUMN_BLOCK, out);
#endif
}

#undef CASE
#undef MOST_ROWS
#undef TILE_ROWS
#undef WIDE_TILE_ROWS
#undef TILE_COLUMNS
#undef TARGET
#undef SET
#undef V
