/* What `kernels.py` calls. A half is a position as one side sees it: 2 * the position's index for the side to move,
 * and the next number for the other. `halves` lists them in the order of the rows of the first layer.
 * The network's sizes and scales come from `CONSTANTS` there. */
#include "games.cuh"

/* As `View` in features.pxd. */
struct View {
    int colour, flip, king;
    DEVICE View(const Board &board, int side) : colour(board.turn ^ side) {
        int square = king_square(board, colour);
        flip = 56 * colour ^ (square & 4 ? 7 : 0);
        king = ((square ^ flip) >> 3) * 4 + ((square ^ flip) & 7);
    }
    DEVICE Bitboard squares(const Board &board, int piece) const { return board.kinds[piece >> 1] & board.colours[(piece & 1) ^ colour]; }
};

DEVICE inline int output_bucket(const Board &board) { return (popcount(occupancy(board)) - 1) >> 2; }
DEVICE inline int clipped(Real sum) { return max(0, min((int)(float)sum, (int)PAIRED_ONE)); }

/* Call `found` with each threat input of a half, as threats.pxd numbers them. */
template <class Found> DEVICE inline void each_threat_input(const Board &board, View view, Found found) {
    enum { PAWNS_ON_A_FILE = 12, PARTNERS = 2 * PAWNS_ON_A_FILE - 1, THREATS = THREAT_INPUTS - 8 * PAWNS_ON_A_FILE * PARTNERS };
    auto is_theirs = [&](int square) { return (int)(board.colours[view.colour ^ 1] >> square & 1); };
    for (int attacker = 0; attacker < 2 * KING; attacker++) {
        Bitboard covered = 0;
        for (Bitboard pieces = view.squares(board, attacker); pieces; pieces &= pieces - 1)
            covered |= attacks_of(attacker >> 1, (attacker & 1) ^ view.colour, lowest_bit(pieces), occupancy(board));
        for (Bitboard victims = covered & occupancy(board) & ~board.kinds[KING]; victims; victims &= victims - 1) {
            int square = lowest_bit(victims), kinds = KING * (attacker >> 1) + kind_on(board, square);
            found((4 * kinds + 2 * (attacker & 1) + is_theirs(square)) * 64 + (square ^ view.flip));
        }
    }
    auto pawn_number = [&](int square) {
        return ((square ^ view.flip) & 7) * PAWNS_ON_A_FILE + 2 * (((square ^ view.flip) >> 3) - 1) + is_theirs(square);
    };
    for (Bitboard pawns = board.kinds[PAWN]; pawns; pawns &= pawns - 1) {
        Bitboard file = FILE_A << (lowest_bit(pawns) & 7);
        for (Bitboard partners = pawns & (pawns - 1) & (file | beside(file)); partners; partners &= partners - 1) {
            int one = pawn_number(lowest_bit(pawns)), other = pawn_number(lowest_bit(partners));
            found(THREATS + min(one, other) * PARTNERS + abs(one - other) - 1);
        }
    }
}

extern "C" {
int game_size() { return sizeof(Game); }

int advance_games(int64_t count, Game *games, Board *boards, const float *scores, const Board *starts, int64_t start_count) {
    return for_each(count, [=] DEVICE(int64_t at) {
        Game game = games[at];
        Board offered = boards[at];
        advance(game, offered, (int)scores[at], starts, start_count);
        games[at] = game, boards[at] = offered;
    });
}

/* The king's square of each half, and the output bucket of each position. */
int find_buckets(int64_t count, const Board *boards, int64_t *kings, int64_t *buckets) {
    return for_each(count, [=] DEVICE(int64_t at) {
        for (int side = 0; side < 2; side++) kings[2 * at + side] = View(boards[at], side).king;
        buckets[at] = output_bucket(boards[at]);
    });
}

/* The teacher's material output before it is scaled, and the number of pieces of each kind but the king. */
int count_material(int64_t count, const Board *boards, const int32_t *weights, float *material, float *pieces) {
    return for_each(count, [=] DEVICE(int64_t at) {
        const Board &board = boards[at];
        int total = 0;
        for (int side = 0; side < 2; side++) {
            View view(board, side);
            const int32_t *row = weights + (output_bucket(board) * KING_SQUARES + view.king) * INPUTS;
            for (int piece = 0; piece < 12; piece++)
                for (Bitboard squares = view.squares(board, piece); squares; squares &= squares - 1)
                    total += (1 - 2 * side) * row[piece * 64 + (lowest_bit(squares) ^ view.flip)];
        }
        material[at] = total;
        for (int kind = PAWN; kind < KING; kind++) pieces[KING * at + kind] = popcount(board.kinds[kind]);
    });
}

int set_inputs(int64_t rows, const int64_t *halves, const Board *boards, Eight *inputs) {
    return for_each(rows * (INPUTS / 8), [=] DEVICE(int64_t at) {
        int half = halves[at / (INPUTS / 8)], first = at % (INPUTS / 8) * 8;
        View view(boards[half >> 1], half & 1);
        int rank = view.squares(boards[half >> 1], first >> 6) >> ((first ^ view.flip) & 56) & 255;
        Eight found;
        for (int file = 0; file < 8; file++) found.at[file] = rank >> (file ^ (view.flip & 7)) & 1 ? 1.f : 0.f;
        inputs[at] = found;
    });
}

int count_threat_inputs(int64_t rows, const int64_t *halves, const Board *boards, int64_t *counts) {
    return for_each(rows, [=] DEVICE(int64_t row) {
        const Board &board = boards[halves[row] >> 1];
        int count = 0;
        each_threat_input(board, View(board, halves[row] & 1), [&](int) { count++; });
        counts[row] = count;
    });
}

int list_threat_inputs(int64_t rows, const int64_t *halves, const Board *boards, const int64_t *starts, int64_t *inputs) {
    return for_each(rows, [=] DEVICE(int64_t row) {
        const Board &board = boards[halves[row] >> 1];
        int64_t *next = inputs + starts[row];
        each_threat_input(board, View(board, halves[row] & 1), [&](int input) { *next++ = input; });
    });
}

/* From the rows' sums, which are the engine's integers, to the products of each half. `eights` counts those. */
int multiply_pairs(int64_t rows, const int64_t *halves, int64_t eights, const Eight *sums, Eight *products) {
    return for_each(rows * eights, [=] DEVICE(int64_t at) {
        int64_t row = (uint32_t)at / (uint32_t)eights, column = at - row * eights;
        Eight first = sums[2 * row * eights + column], second = sums[(2 * row + 1) * eights + column], found;
        for (int pair = 0; pair < 8; pair++)
            found.at[pair] = (clipped(first.at[pair]) * clipped(second.at[pair]) >> PRODUCT_SHIFT) * (1.f / PRODUCT_ONE);
        products[halves[row] * eights + column] = found;
    });
}

/* Replace each sum by the gradient for its weights. `cost` is added to the gradient by each product. */
int differentiate_pairs(int64_t rows, const int64_t *halves, int64_t eights, Eight *sums, const Eight *by_products, double cost) {
    float added = cost;
    return for_each(rows * eights, [=] DEVICE(int64_t at) {
        int64_t row = (uint32_t)at / (uint32_t)eights, column = at - row * eights;
        Eight first = sums[2 * row * eights + column], second = sums[(2 * row + 1) * eights + column];
        Eight by_product = by_products[halves[row] * eights + column];
        for (int pair = 0; pair < 8; pair++) {
            int one = clipped(first.at[pair]), other = clipped(second.at[pair]);
            float gradient = ((float)by_product.at[pair] + added) * ((float)PAIRED_ONE / (PRODUCT_ONE << PRODUCT_SHIFT));
            first.at[pair] = one > 0 && one < PAIRED_ONE ? gradient * other : 0.f;
            second.at[pair] = other > 0 && other < PAIRED_ONE ? gradient * one : 0.f;
        }
        sums[2 * row * eights + column] = first, sums[(2 * row + 1) * eights + column] = second;
    });
}
}
