/* Holds the headers of engine/native to plain arithmetic. It needs no Python, so it runs wherever a cross-compiler and
 * an emulator reach. Each line names a kernel with a checksum of its integers, which is the same on every machine. */
#include <inttypes.h>
#include <stdio.h>

#include "kernels.h"
#include "system.h"

enum { ROUNDS = 400, WIDEST = 8 * WIDTH_STEP, MOST_ROWS = 32, WEIGHT_LIMIT = 128, LARGE_BLOCK = 3 << 20 };
static const char *const NAMES[INSTRUCTION_SETS] = {"baseline", "avx2", "avx512", "vnni", "neon"};

#define CHECK(condition)                                  \
    do {                                                  \
        if (!(condition)) {                               \
            printf("line %d: %s\n", __LINE__, #condition); \
            exit(1);                                      \
        }                                                 \
    } while (0)

static uint64_t seed;

/* xorshift64 */
static uint64_t draw(void) {
    seed ^= seed << 13;
    seed ^= seed >> 7;
    return seed ^= seed << 17;
}

static void fill(int16_t *numbers, int count, int limit) {
    for (int at = 0; at < count; at++) numbers[at] = (int16_t)((int)(draw() % (2 * limit + 1)) - limit);
}

static uint64_t high_half_of_product(uint64_t a, uint64_t b) {
    uint64_t low = (a & UINT32_MAX) * (b & UINT32_MAX);
    uint64_t middle = (a >> 32) * (b & UINT32_MAX) + (low >> 32);
    uint64_t other = (a & UINT32_MAX) * (b >> 32) + (middle & UINT32_MAX);
    return (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32);
}

static void check_bits(void) {
    seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t bits = (draw() >> round % 64 | 1) << round % 61, other = draw(), cell;
        int count = 0, lowest = -1, highest = -1;
        for (int index = 0; index < 64; index++)
            if (bits >> index & 1) {
                if (!count++) lowest = index;
                highest = index;
            }
        CHECK(popcount(bits) == count && lowest_bit(bits) == lowest && highest_bit(bits) == highest);
        CHECK(multiply_high(bits, other) == high_half_of_product(bits, other));
        prefetch(&cell);
        shared_store(&cell, bits);
        CHECK(shared_load(&cell) == bits);
    }
}

static void check_memory(void) {
    for (size_t size = 3; size <= LARGE_BLOCK; size *= 2) {
        char *memory = allocate_aligned(size);
        CHECK(memory && (uintptr_t)memory % CACHE_LINE == 0);
        memset(memory, 1, size);
        free_aligned(memory);
    }
}

static int64_t squared_clip(int x) {
    int clipped = x < 0 ? 0 : x > SQUARED_ONE ? SQUARED_ONE : x;
    return clipped * clipped;
}

static int64_t bounded(int64_t x, int64_t low, int64_t high) { return x < low ? low : x > high ? high : x; }

static int32_t random_below(int32_t limit) { return (int32_t)(draw() % (2 * (uint64_t)limit + 1)) - limit; }

/* The hidden layers on these accumulators, with random weights. Returns their output. */
static int32_t check_hidden_layers(Kernels kernels, const int16_t *ours, const int16_t *theirs, int width) {
    int8_t *weights = allocate_aligned(width * FIRST_HIDDEN);
    Head *head = allocate_aligned(sizeof(Head));
    int32_t sums[FIRST_HIDDEN];
    int64_t first[2 * FIRST_HIDDEN];
    CHECK(weights && head);
    for (int at = 0; at < width * FIRST_HIDDEN; at++) weights[at] = (int8_t)(draw() % 256 - 128);
    kernels.first_hidden(ours, theirs, weights, width, sums);
    for (int out = 0; out < FIRST_HIDDEN; out++) {
        int64_t sum = 0;
        for (int at = 0; at < width; at++) {
            const int16_t *side = at < width / 2 ? ours : theirs;
            int64_t product = bounded(side[at % (width / 2)], 0, 254) * bounded(side[at % (width / 2) + width / 2], 0, 254);
            sum += product / 512 * weights[at / 4 * 4 * FIRST_HIDDEN + out * 4 + at % 4];
        }
        CHECK(sums[out] == sum);
        head->first_biases[out] = random_below(12000) - sums[out];
        sum = bounded(sum + head->first_biases[out], -8192, 8192);
        first[out] = bounded(sum, 0, 8192) / 8;
        first[FIRST_HIDDEN + out] = sum * sum / 65536;
    }
    int64_t output = head->output_bias[0] = random_below(1 << 22);
    for (int out = 0; out < SECOND_HIDDEN; out++) {
        int64_t sum = head->second_biases[out] = random_below(1 << 22);
        for (int at = 0; at < 2 * FIRST_HIDDEN; at++)
            sum += first[at] * (head->second_weights[at % FIRST_HIDDEN][out][at / FIRST_HIDDEN] = (int16_t)random_below(2000));
        output += bounded(sum, 0, 1 << 22) / 4096 * (head->output_weights[out] = random_below(8000));
    }
    int32_t given = kernels.head_output(head, sums);
    CHECK(given == (output >> 9) + sums[0] + head->first_biases[0]);
    free_aligned(weights);
    free_aligned(head);
    return given;
}

/* Adds and removes rows of random threat weights. */
static void check_threats(Kernels kernels, int16_t *sums, int width, int additions, int removals) {
    int pairs = WIDTH_STEP / 2 * (1 + (int)(draw() % (width / WIDTH_STEP)));
    int16_t *words = allocate_aligned(sizeof(int16_t) * MOST_ROWS * pairs), expected[WIDEST];
    uint16_t rows[2 * MOST_ROWS];
    CHECK(words);
    fill(words, MOST_ROWS * pairs, INT16_MAX);
    memcpy(expected, sums, sizeof(int16_t) * width);
    for (int row = 0; row < additions + removals; row++) {
        const int8_t *bytes = (const int8_t *)(words + (rows[row] = draw() % MOST_ROWS) * pairs);
        int sign = row < additions ? 1 : -1;
        for (int pair = 0; pair < pairs; pair++) {
            expected[pair] = (int16_t)(expected[pair] + sign * ((uint8_t)bytes[2 * pair] - 128));
            expected[width / 2 + pair] = (int16_t)(expected[width / 2 + pair] + sign * bytes[2 * pair + 1]);
        }
    }
    kernels.update_threats(sums, width / 2, words, pairs, rows, additions, removals);
    CHECK(!memcmp(sums, expected, sizeof(int16_t) * width));
    free_aligned(words);
}

static int weight_in(const void *row, int at, int step) {
    return step ? step * ((const int8_t *)row)[at] : ((const int16_t *)row)[at];
}

static uint64_t check_kernels(Kernels kernels) {
    int16_t *rows = allocate_aligned(sizeof(int16_t) * WIDEST * (2 * MOST_ROWS + 4));
    CHECK(rows);
    int16_t *source = rows + 2 * MOST_ROWS * WIDEST, *result = source + WIDEST, *weights = result + WIDEST;
    const void *added[MOST_ROWS], *removed[MOST_ROWS];
    uint64_t checksum = 0;
    seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        /* Quiet moves, captures and anything else take turns. Every fifth round overflows 16 bits. */
        int width = WIDTH_STEP * (1 + round % (WIDEST / WIDTH_STEP)), limit = round % 5 ? SQUARED_ONE : INT16_MAX;
        int additions = round % 3 ? 1 : (int)(draw() % (MOST_ROWS + 1));
        int removals = round % 3 ? round % 3 : (int)(draw() % (MOST_ROWS + 1));
        fill(rows, (additions + removals) * width, limit);
        fill(source, width, limit);
        fill(weights, 2 * width, WEIGHT_LIMIT);
        for (int row = 0; row < additions; row++) added[row] = rows + row * width;
        for (int row = 0; row < removals; row++) removed[row] = rows + (additions + row) * width;

        int step = (int)(draw() % 5); /* With a step, the same memory is read as bytes. */
        kernels.update_pieces(result, source, added, additions, removed, removals, width, step);
        int64_t output = 0;
        for (int at = 0; at < width; at++) {
            int sum = source[at];
            for (int row = 0; row < additions; row++) sum += weight_in(added[row], at, step);
            for (int row = 0; row < removals; row++) sum -= weight_in(removed[row], at, step);
            CHECK(result[at] == (int16_t)sum);
            output += squared_clip(result[at]) * weights[at] + squared_clip(source[at]) * weights[width + at];
        }
        int32_t given = kernels.screlu_output(result, source, weights, width);
        CHECK(given == (int32_t)output);
        checksum = checksum * 31 + (uint32_t)given;
        checksum = checksum * 31 + (uint32_t)check_hidden_layers(kernels, result, source, width);

        kernels.update_pieces(source, source, added, additions, removed, removals, width, step);
        CHECK(!memcmp(source, result, sizeof(int16_t) * width));
        check_threats(kernels, result, width, additions, removals);
    }
    free_aligned(rows);
    return checksum;
}

int main(void) {
    uint64_t start = microseconds();
    check_bits();
    check_memory();
    for (int set = 0; set < INSTRUCTION_SETS; set++)
        if (processor_has(set)) printf("%s %016" PRIx64 "\n", NAMES[set], check_kernels(kernels_for(set)));
    CHECK(microseconds() > start);
    return 0;
}
