/* The trainer's one matrix product. Compilers do not keep plain loops' sums in registers, so it is written in vectors. */
#ifndef ZERMELO_PRODUCTS_H
#define ZERMELO_PRODUCTS_H

#include <string.h>

#include "processor.h"

enum { BLOCK_ROWS = 8, BLOCK_COLUMNS = 16 };

#if defined(__GNUC__)
#define FLOATS(bytes) float __attribute__((vector_size(bytes)))
#define UNROLLED _Pragma("GCC unroll 8")
#else
#define FLOATS(bytes) float
#define UNROLLED
#endif

#define MULTIPLY_BLOCK(bytes)                                                                   \
    for (int column = 0; column < BLOCK_COLUMNS; column += sizeof(FLOATS(bytes)) / sizeof(float)) { \
        FLOATS(bytes) held[BLOCK_ROWS], factors;                                                \
        UNROLLED for (int row = 0; row < BLOCK_ROWS; row++)                                     \
            memcpy(&held[row], sums + row * stride + column, sizeof factors);                   \
        for (int at = 0; at < depth; at++) {                                                    \
            memcpy(&factors, right + at * stride + column, sizeof factors);                     \
            UNROLLED for (int row = 0; row < BLOCK_ROWS; row++)                                 \
                held[row] += left[row * by_row + at * by_depth] * factors;                      \
        }                                                                                       \
        UNROLLED for (int row = 0; row < BLOCK_ROWS; row++)                                     \
            memcpy(sums + row * stride + column, &held[row], sizeof factors);                   \
    }

/* sums[row][column] += left[row][at] * right[at][column], for each `at` below `depth`. Rows of `sums` and of `right` lie
 * `stride` apart, and `left` has its own two steps, so that it may be transposed. */
static inline void multiply_block(int set, float *sums, const float *left, int by_row, int by_depth, const float *right,
                                  int stride, int depth) {
    if (set == AVX512 || set == VNNI) MULTIPLY_BLOCK(64)
    else if (set == AVX2) MULTIPLY_BLOCK(32)
    else MULTIPLY_BLOCK(16)
}

#endif
