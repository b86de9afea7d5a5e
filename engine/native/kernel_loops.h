/* The network's loops. kernels.h includes this once for each instruction set, with that set's macros. */

/* result = source + the added rows - the removed rows. It may be the source itself. Rows are of 16 bits, or else of
 * bytes that each stand for `step`. */
#define ROW(row, at) (of_bytes ? LOAD_BYTES((const int8_t *)(row) + (at)) : LOAD((const int16_t *)(row) + (at)))
#define ADD_TO_SOURCE(at, x) STORE(result + (at), ADD(LOAD(source + (at)), of_bytes ? MULTIPLY(x, ALL(step)) : (x)))
TARGET static inline void NAMED(update)(int16_t *result, const int16_t *source, const void **added, int additions,
                                        const void **removed, int removals, int width, int16_t step, int of_bytes) {
    enum { LANES = sizeof(SHORTS) / sizeof(int16_t), HELD = 4 };
    if (additions == 1 && removals == 1) { /* a quiet move */
        const void *to = added[0], *from = removed[0];
        for (int block = 0; block < width; block += HELD * LANES)
            for (int at = block; at < block + HELD * LANES; at += LANES) ADD_TO_SOURCE(at, SUBTRACT(ROW(to, at), ROW(from, at)));
    } else if (additions == 1 && removals == 2) { /* a capture */
        const void *to = added[0], *from = removed[0], *victim = removed[1];
        for (int block = 0; block < width; block += HELD * LANES)
            for (int at = block; at < block + HELD * LANES; at += LANES)
                ADD_TO_SOURCE(at, SUBTRACT(ROW(to, at), ADD(ROW(from, at), ROW(victim, at))));
    } else {
        for (int block = 0; block < width; block += HELD * LANES) {
            SHORTS sums[HELD];
            for (int part = 0; part < HELD; part++) sums[part] = ALL(0);
            for (int row = 0; row < additions; row++)
                for (int part = 0; part < HELD; part++) sums[part] = ADD(sums[part], ROW(added[row], block + part * LANES));
            for (int row = 0; row < removals; row++)
                for (int part = 0; part < HELD; part++) sums[part] = SUBTRACT(sums[part], ROW(removed[row], block + part * LANES));
            for (int part = 0; part < HELD; part++) ADD_TO_SOURCE(block + part * LANES, sums[part]);
        }
    }
}
#undef ROW
#undef ADD_TO_SOURCE

/* A step of zero says that the rows are of 16 bits. Each call is compiled for its own kind of row. */
TARGET static void NAMED(update_pieces)(int16_t *result, const int16_t *source, const void **added, int additions,
                                        const void **removed, int removals, int width, int step) {
    if (step) NAMED(update)(result, source, added, additions, removed, removals, width, (int16_t)step, 1);
    else NAMED(update)(result, source, added, additions, removed, removals, width, 1, 0);
}

/* Add and remove rows of the threats' weights, which reach the first `pairs` sums in each half of an accumulator.
 * A word of a row holds a pair's two 8-bit weights, as 256 * second + first + 128. Summing the words, and their high bytes
 * apart, gives both sums without widening any byte. */
TARGET static void NAMED(update_threats)(int16_t *sums, int half, const int16_t *rows, int pairs, const uint16_t *added,
                                         int additions, int removals) {
    enum { LANES = sizeof(SHORTS) / sizeof(int16_t), HELD = LANES < 32 ? 4 : 2 };
    const uint16_t *removed = added + additions;
    for (int block = 0; block < pairs; block += HELD * LANES) {
        SHORTS words[HELD], seconds[HELD];
        for (int part = 0; part < HELD; part++) {
            words[part] = ALL((int16_t)(128 * (removals - additions)));
            seconds[part] = ALL(0);
        }
        for (int row = 0; row < additions; row++)
            for (int part = 0; part < HELD; part++) {
                SHORTS word = LOAD(rows + (size_t)added[row] * pairs + block + part * LANES);
                words[part] = ADD(words[part], word);
                seconds[part] = ADD(seconds[part], HIGH_BYTE(word));
            }
        for (int row = 0; row < removals; row++)
            for (int part = 0; part < HELD; part++) {
                SHORTS word = LOAD(rows + (size_t)removed[row] * pairs + block + part * LANES);
                words[part] = SUBTRACT(words[part], word);
                seconds[part] = SUBTRACT(seconds[part], HIGH_BYTE(word));
            }
        for (int part = 0; part < HELD; part++) {
            int16_t *first = sums + block + part * LANES;
            STORE(first, ADD(LOAD(first), SUBTRACT(words[part], MULTIPLY(seconds[part], ALL(256)))));
            STORE(first + half, ADD(LOAD(first + half), seconds[part]));
        }
    }
}

/* The output of a version 1 network, whose activation is the squared clipped ReLU (SCReLU).
 * The sum of clip(x)^2 * weight over both accumulators, modulo 2^32. Multiplying by the weight before the second
 * clip(x) keeps the first product within 16 bits, since weights lie within +-128. */
TARGET static int32_t NAMED(screlu_output)(const int16_t *ours, const int16_t *theirs, const int16_t *weights, int width) {
    enum { LANES = sizeof(SHORTS) / sizeof(int16_t), HELD = 4 };
    INTS our_sum = NO_INTS, their_sum = NO_INTS;
    for (int block = 0; block < width; block += HELD * LANES)
        for (int at = block; at < block + HELD * LANES; at += LANES) {
            SHORTS our = CLIP(LOAD(ours + at)), their = CLIP(LOAD(theirs + at));
            our_sum = ADD_PRODUCTS(our_sum, MULTIPLY(our, LOAD(weights + at)), our);
            their_sum = ADD_PRODUCTS(their_sum, MULTIPLY(their, LOAD(weights + width + at)), their);
        }
    uint32_t lanes[2][sizeof(INTS) / sizeof(uint32_t)], total = 0;
    memcpy(lanes[0], &our_sum, sizeof(INTS));
    memcpy(lanes[1], &their_sum, sizeof(INTS));
    for (size_t lane = 0; lane < sizeof(INTS) / sizeof(uint32_t); lane++) total += lanes[0][lane] + lanes[1][lane];
    return (int32_t)total;
}

#if defined(PAIR)
/* The first hidden layer. Its inputs are bytes: in each accumulator, clip(x) * clip(y) >> 9 for x in the first half and y
 * in the second. Most are zero, so it lists the groups of four that are not, and reads only their weights, which lie as
 * [width / 4][FIRST_HIDDEN][4]. */
TARGET static void NAMED(first_hidden)(const int16_t *ours, const int16_t *theirs, const int8_t *weights, int width,
                                       int32_t *result) {
    enum { BYTES = sizeof(SHORTS), LANES = BYTES / 2, ROW = 4 * FIRST_HIDDEN, PARTS = ROW / BYTES, CHAINS = PARTS == 1 ? 4 : 1 };
    union { SHORTS vectors[MOST_WIDTH / BYTES]; int32_t fours[MOST_WIDTH / 4]; } inputs;
    uint16_t active[MOST_WIDTH / 4 + 16];
    int count = 0, filled = 0, half = width / 2, done = 0;
    for (int side = 0; side < 2; side++)
        for (const int16_t *at = side ? theirs : ours, *end = at + half; at < end; at += 2 * LANES)
            inputs.vectors[filled++] = PACK(PAIR(LOAD(at), LOAD(at + half)), PAIR(LOAD(at + LANES), LOAD(at + half + LANES)));
    /* In a loop of its own: where a cell is written depends on the products, and the next loads would wait to learn it. */
    for (int at = 0; at < filled; at++) count = LIST_ACTIVE(active, count, inputs.vectors[at], at * (BYTES / 4));
    INTS sums[CHAINS][PARTS]; /* if a row is one vector, several chains keep an addition from waiting for the last */
    for (int chain = 0; chain < CHAINS; chain++)
        for (int part = 0; part < PARTS; part++) sums[chain][part] = NO_INTS;
    for (; done + CHAINS <= count; done += CHAINS)
        for (int chain = 0; chain < CHAINS; chain++) {
            size_t four = active[done + chain];
            for (int part = 0; part < PARTS; part++)
                sums[chain][part] = ADD_FOURS(sums[chain][part], inputs.fours[four], weights + four * ROW + part * BYTES);
        }
    for (int part = 0; part < PARTS; part++) {
        INTS sum = sums[0][part];
        for (int chain = 1; chain < CHAINS; chain++) sum = ADD_INTS(sum, sums[chain][part]);
        for (int last = done; last < count; last++)
            sum = ADD_FOURS(sum, inputs.fours[active[last]], weights + active[last] * ROW + part * BYTES);
        memcpy((char *)result + part * BYTES, &sum, BYTES);
    }
}
#endif

/* The rest of the network. Each first sum is passed on twice, clipped and squared, as the halves of one word, and the
 * very first also goes straight to the output. Sums wrap, so that no file can make them overflow. */
UNJAMMED TARGET static int32_t NAMED(head_output)(const Head *head, const int32_t *first_sums) {
    enum { FIRST_ONE = 1 << FIRST_SUM_BITS, SECOND_BITS = HIDDEN_BITS + HIDDEN_WEIGHT_BITS };
    int32_t twos[FIRST_HIDDEN];
    uint32_t second[SECOND_HIDDEN], total = (uint32_t)head->output_bias[0];
    for (int at = 0; at < FIRST_HIDDEN; at++) {
        int32_t sum = clamp((int32_t)((uint32_t)first_sums[at] + head->first_biases[at]), -FIRST_ONE, FIRST_ONE);
        twos[at] = (sum < 0 ? 0 : sum) >> (FIRST_SUM_BITS - HIDDEN_BITS) | sum * sum >> (2 * FIRST_SUM_BITS - HIDDEN_BITS) << 16;
    }
#if defined(ADD_TWOS)
    enum { LANES = sizeof(INTS) / sizeof(int32_t), PARTS = SECOND_HIDDEN / LANES };
    INTS sums[PARTS];
    for (int part = 0; part < PARTS; part++) sums[part] = LOAD(head->second_biases + part * LANES);
#pragma GCC unroll 2 /* unrolled whole, it runs out of registers */
    for (int at = 0; at < FIRST_HIDDEN; at++)
        for (int part = 0; part < PARTS; part++) sums[part] = ADD_TWOS(sums[part], twos[at], head->second_weights[at][part * LANES]);
    for (int part = 0; part < PARTS; part++) memcpy(second + part * LANES, &sums[part], sizeof(INTS));
#else
    memcpy(second, head->second_biases, sizeof second);
    for (int at = 0; at < FIRST_HIDDEN; at++) {
        int16_t clipped = (int16_t)twos[at], squared = (int16_t)(twos[at] >> 16);
        for (int out = 0; out < SECOND_HIDDEN; out++)
            second[out] += clipped * head->second_weights[at][out][0] + squared * head->second_weights[at][out][1];
    }
#endif
    for (int at = 0; at < SECOND_HIDDEN; at++)
        total += (uint32_t)(clamp((int32_t)second[at], 0, 1 << SECOND_BITS) >> HIDDEN_WEIGHT_BITS) * head->output_weights[at];
    return (int32_t)((uint32_t)((int32_t)total >> (SECOND_BITS - FIRST_SUM_BITS)) + first_sums[0] + head->first_biases[0]);
}

#undef NAMED
#undef TARGET
#if !defined(KEEP_VECTORS)
#undef SHORTS
#undef INTS
#undef NO_INTS
#undef LOAD
#undef LOAD_BYTES
#undef STORE
#undef ADD
#undef SUBTRACT
#undef MULTIPLY
#undef ALL
#undef HIGH_BYTE
#undef CLIP
#undef ADD_PRODUCTS
#undef CAP
#undef PAIR
#undef PACK
#undef LIST_ACTIVE
#undef ADD_FOURS
#undef ADD_INTS
#undef ADD_TWOS
#endif
