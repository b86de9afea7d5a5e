/* Training games, a thread each. At every step a game offers one position, and at the next it is told the score.
 *
 * A side tries random moves and takes them back, asking for less after each try, until the best so far will do. So the
 * positions are what a search evaluates: a line of fair moves, and then any move. Checks and winning captures are
 * played out first, since a static score is trusted only where nothing hangs. */
#pragma once
#include "board.cuh"

enum {
    FEWEST_PLIES = 6,
    MOST_PLIES = 70,
    MOST_TRIES = 12,
    DRAWS = 6, /* for a move that is legal, or that loses nothing */
    CAPTURE_WEIGHT = 4, /* beside a quiet move's 1; also of castling */
    UNDERPROMOTION_PERCENT = 10,
    MOST_SETTLING_PLIES = 10,
    RASH_PERCENT = 6, /* of the moves that lose material are tried all the same */
    WALK_PERCENT = 5, /* of games take nothing back */
    HANDICAP_PERCENT = 60, /* of games let the side that is ahead play any move that keeps it so */
    GIVEN_UP_PERCENT = 40, /* of games end at each move while one side is winning, or few pieces are left */
    FEW_PIECES = 4,
    /* In the teacher's centipawns */
    LEAST_PATIENCE = 2,
    MOST_PATIENCE = 20,
    WALKERS_PATIENCE = 1000,
    AHEAD = 100,
    WINNING = 220,
    DECIDED = 900,
};

struct Game { /* All zeros but for the seed is a game that has ended. */
    uint64_t seed;
    Board position, best; /* and where its best try has led */
    int score, best_score; /* both for the side to move in `position` */
    int tries; /* or -1, while the start awaits its score */
    int plies_left;
    int patience; /* how much less a side asks for after each try */
    int has_handicap;
    uint64_t tried; /* a bit for each move, which other moves may share */
};

DEVICE inline int below(uint64_t &seed, int limit) {
    seed = seed * 0xD1342543DE82EF95 + 1;
    return (seed >> 32) * limit >> 32;
}

DEVICE inline bool chance(uint64_t &seed, int percent) { return below(seed, 100) < percent; }

/* It may leave the king in check. */
DEVICE inline Move random_move(uint64_t &seed, const Board &board) {
    Bitboard allowed = answers(board, checkers(board, board.turn)), chosen = 0;
    int total = 0, mover = 0;
    for (Bitboard pieces = board.colours[board.turn]; pieces; pieces &= pieces - 1) {
        Bitboard targets = targets_of(board, lowest_bit(pieces), allowed), captures = targets & occupancy(board);
        int quiet = popcount(targets ^ captures), weight = quiet + CAPTURE_WEIGHT * popcount(captures);
        int drawn = below(seed, total += weight);
        if (drawn < weight) mover = lowest_bit(pieces), chosen = drawn < quiet ? targets ^ captures : captures;
    }
    for (int skipped = below(seed, popcount(chosen)); skipped; skipped--) chosen &= chosen - 1;
    return {mover, chosen ? lowest_bit(chosen) : mover};
}

/* Of the legal captures and promotions that gain so many pawns, the one that gains most. */
DEVICE inline Move winning_capture(const Board &board, int least_gain) {
    Move best = {};
    int us = board.turn;
    for (Bitboard pieces = board.colours[us]; pieces; pieces &= pieces - 1) {
        int origin = lowest_bit(pieces), kind = kind_on(board, origin);
        Bitboard targets = attacks_of(kind, us, origin, occupancy(board)) & board.colours[us ^ 1];
        if (kind == PAWN) targets |= ahead(us, bit(origin)) & END_RANKS & ~occupancy(board);
        for (; targets; targets &= targets - 1) {
            Move move = {origin, lowest_bit(targets)};
            int gain = exchange(board, move);
            if (gain >= least_gain && is_legal(board, move)) best = move, least_gain = gain + 1;
        }
    }
    return best;
}

/* Play on to a quiet position. False if none was found, as after a mate. */
DEVICE inline bool settle(uint64_t &seed, Board &board) {
    for (int ply = 0; ply < MOST_SETTLING_PLIES; ply++) {
        bool in_check = checkers(board, board.turn);
        Move move = winning_capture(board, in_check ? 0 : 1);
        for (int draw = 0; in_check && !move.exists() && draw < DRAWS; draw++) {
            Move evasion = random_move(seed, board);
            if (evasion.exists() && is_legal(board, evasion) && (draw > DRAWS / 2 || exchange(board, evasion) >= 0))
                move = evasion;
        }
        if (!move.exists()) return !in_check;
        board = after(board, move);
    }
    return false;
}

/* Find the next try. False if there seems to be no move. */
DEVICE inline bool propose(Game &game, Board &offered) {
    const Board &board = game.position;
    uint64_t mark = 0;
    bool is_rash = chance(game.seed, RASH_PERCENT);
    for (int draw = 0; draw < (mark ? DRAWS : 2 * DRAWS); draw++) {
        Move move = random_move(game.seed, board);
        if (!move.exists()) break;
        int promoted = chance(game.seed, UNDERPROMOTION_PERCENT) ? KNIGHT + below(game.seed, 3) : QUEEN;
        Board next = after(board, move, promoted);
        if (checkers(next, board.turn) || !settle(game.seed, next)) continue;
        offered = next, mark = bit((move.origin * 27 + move.target) & 63);
        bool is_sound = material_lead(next, board.turn) >= material_lead(board, board.turn);
        if (!(game.tried & mark) && (is_sound || is_rash)) break;
    }
    game.tried |= mark;
    return mark;
}

/* Take the score of the last try, for the side to move after it. False if the game is over. */
DEVICE inline bool judge(Game &game, const Board &offered, int score) {
    if (offered.turn != game.position.turn) score = -score;
    if (game.tries++ <= 0 || score > game.best_score) game.best = offered, game.best_score = score;
    int wanted = game.score - game.tries * game.patience;
    if (game.has_handicap) wanted = min(wanted, (int)AHEAD);
    if (game.tries && game.tries < MOST_TRIES && game.best_score < wanted) return true;
    game.score = game.best.turn == game.position.turn ? game.best_score : -game.best_score;
    game.position = game.best, game.tries = game.tried = 0;
    int lead = abs(game.score);
    bool is_open = lead <= WINNING && popcount(occupancy(game.position)) > FEW_PIECES;
    return --game.plies_left && lead <= DECIDED && (is_open || !chance(game.seed, GIVEN_UP_PERCENT));
}

DEVICE inline void start(Game &game, const Board *starts, int count) {
    do game.position = starts[below(game.seed, count)];
    while (!settle(game.seed, game.position));
    game.tries = -1;
    game.plies_left = FEWEST_PLIES + below(game.seed, MOST_PLIES - FEWEST_PLIES);
    game.patience = LEAST_PATIENCE + below(game.seed, 1 + below(game.seed, MOST_PATIENCE));
    if (chance(game.seed, WALK_PERCENT)) game.patience = WALKERS_PATIENCE, game.plies_left /= 2;
    game.has_handicap = chance(game.seed, HANDICAP_PERCENT);
}

DEVICE inline void advance(Game &game, Board &offered, int score, const Board *starts, int count) {
    if (game.plies_left && judge(game, offered, score) && propose(game, offered)) return;
    start(game, starts, count);
    offered = game.position;
}
