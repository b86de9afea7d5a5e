/* As much of chess as training games need, without tables. Nobody captures en passant, which a network cannot see. */
#pragma once
#include "device.cuh"

typedef uint64_t Bitboard;
enum { PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, NO_KIND };
constexpr Bitboard FILE_A = 0x0101010101010101, FILE_H = FILE_A << 7, RANK_1 = 0xFF, END_RANKS = RANK_1 | RANK_1 << 56;

struct Board { /* a row of zermelo.training.datagen.starts.Starts */
    Bitboard kinds[6], colours[2], castling_rooks;
    uint64_t turn;
};

struct Move { /* Castling is the king's move onto its rook. */
    int origin, target;
    DEVICE bool exists() const { return origin != target; }
};

DEVICE inline Bitboard bit(int square) { return 1ull << square; }
DEVICE inline Bitboard occupancy(const Board &board) { return board.colours[0] | board.colours[1]; }
DEVICE inline int king_square(const Board &board, int colour) { return lowest_bit(board.kinds[KING] & board.colours[colour]); }
DEVICE inline int value_of(int kind) { return 0x95331 >> 4 * kind & 15; } /* in pawns */
DEVICE inline Bitboard beside(Bitboard squares) { return (squares & ~FILE_A) >> 1 | (squares & ~FILE_H) << 1; }
DEVICE inline Bitboard ahead(int colour, Bitboard squares) { return colour ? squares >> 8 : squares << 8; }
DEVICE inline Bitboard span(int one, int other) { return (bit(max(one, other)) << 1) - bit(min(one, other)); }

DEVICE inline int kind_on(const Board &board, int square) {
    int found = NO_KIND;
    for (int kind = PAWN; kind <= KING; kind++) found = board.kinds[kind] & bit(square) ? kind : found;
    return found;
}

DEVICE inline int material_lead(const Board &board, int colour) {
    int lead = 0;
    for (int kind = PAWN; kind < KING; kind++)
        lead += value_of(kind) * (2 * popcount(board.kinds[kind] & board.colours[colour]) - popcount(board.kinds[kind]));
    return lead;
}

/* A subtraction borrows up to the first piece on the line; on the reversed board it does so downward. */
DEVICE inline Bitboard slide(int square, Bitboard occupied, Bitboard line) {
    line &= ~bit(square);
    occupied &= line;
    return line & ((occupied - bit(square)) ^ reversed(reversed(occupied) - bit(63 - square)));
}

DEVICE inline Bitboard raised(Bitboard line, int ranks) { return ranks < 0 ? line >> -8 * ranks : line << 8 * ranks; }

DEVICE inline Bitboard attacks_of(int kind, int colour, int square, Bitboard occupied) {
    Bitboard here = bit(square), near = beside(here), far = beside(near) & ~here, attacks = 0;
    int rank = square >> 3, file = square & 7;
    if (kind == PAWN) return ahead(colour, near);
    if (kind == KNIGHT) return near << 16 | near >> 16 | far << 8 | far >> 8;
    if (kind == KING) return near | (near | here) << 8 | (near | here) >> 8;
    if (kind != ROOK)
        attacks = slide(square, occupied, raised(0x8040201008040201, rank - file)) |
                  slide(square, occupied, raised(0x0102040810204080, rank + file - 7));
    if (kind != BISHOP) attacks |= slide(square, occupied, FILE_A << file) | slide(square, occupied, RANK_1 << 8 * rank);
    return attacks;
}

DEVICE inline Bitboard attackers(const Board &board, int colour, int square, Bitboard occupied) {
    Bitboard found = 0;
    for (int kind = PAWN; kind <= KING; kind++) {
        Bitboard queens = kind == BISHOP || kind == ROOK ? board.kinds[QUEEN] : 0;
        if (kind != QUEEN) found |= attacks_of(kind, colour ^ 1, square, occupied) & (board.kinds[kind] | queens);
    }
    return found & board.colours[colour] & occupied;
}

DEVICE inline Bitboard checkers(const Board &board, int colour) {
    return attackers(board, colour ^ 1, king_square(board, colour), occupancy(board));
}

/* Where a piece other than the king may go, as far as a check decides it. */
DEVICE inline Bitboard answers(const Board &board, Bitboard checking) {
    if (popcount(checking) != 1) return checking ? 0 : ~0ull;
    for (int kind = BISHOP; kind <= ROOK; kind++) {
        Bitboard seen = attacks_of(kind, 0, king_square(board, board.turn), occupancy(board));
        if (seen & checking) return checking | (seen & attacks_of(kind, 0, lowest_bit(checking), occupancy(board)));
    }
    return checking;
}

DEVICE inline Move castling_king(Move move) { return {move.origin, (move.origin & 56) + (move.target < move.origin ? 2 : 6)}; }
DEVICE inline Move castling_rook(Move move) { return {move.target, (move.origin & 56) + (move.target < move.origin ? 3 : 5)}; }

DEVICE inline bool may_castle(const Board &board, Move move) {
    Bitboard path = span(move.origin, castling_king(move).target), others = occupancy(board) ^ bit(move.origin) ^ bit(move.target);
    if (others & (path | span(move.target, castling_rook(move).target))) return false;
    for (; path; path &= path - 1)
        if (attackers(board, board.turn ^ 1, lowest_bit(path), occupancy(board))) return false;
    return true;
}

/* These moves may leave the king in check. */
DEVICE inline Bitboard targets_of(const Board &board, int origin, Bitboard allowed) {
    int us = board.turn, kind = kind_on(board, origin);
    Bitboard targets = attacks_of(kind, us, origin, occupancy(board)) & ~board.colours[us];
    if (kind == PAWN) {
        Bitboard step = ahead(us, bit(origin)) & ~occupancy(board), third_rank = RANK_1 << (us ? 40 : 16);
        targets = (targets & board.colours[us ^ 1]) | step | (ahead(us, step & third_rank) & ~occupancy(board));
    }
    if (kind != KING) return targets & allowed;
    for (Bitboard rooks = board.castling_rooks & board.colours[us]; rooks; rooks &= rooks - 1)
        if (may_castle(board, {origin, lowest_bit(rooks)})) targets |= bit(lowest_bit(rooks));
    return targets;
}

DEVICE inline void put(Board &board, int kind, int square) {
    for (int other = PAWN; other <= KING; other++) board.kinds[other] |= other == kind ? bit(square) : 0;
    board.colours[board.turn] |= bit(square);
}

DEVICE inline Board after(Board board, Move move, int promoted = QUEEN) {
    int kind = kind_on(board, move.origin);
    bool castles = board.colours[board.turn] & bit(move.target);
    Bitboard kept = ~(bit(move.origin) | bit(move.target));
    board.castling_rooks &= kept & (kind == KING ? board.colours[board.turn ^ 1] : ~0ull);
    for (Bitboard &squares : board.kinds) squares &= kept;
    for (Bitboard &squares : board.colours) squares &= kept;
    if (castles) put(board, ROOK, castling_rook(move).target);
    put(board, kind == PAWN && bit(move.target) & END_RANKS ? promoted : kind, (castles ? castling_king(move) : move).target);
    board.turn ^= 1;
    return board;
}

DEVICE inline bool is_legal(const Board &board, Move move) { return !checkers(after(board, move), board.turn); }

/* The pawns that a move wins once the exchange on its target is over (SEE). Pins are ignored. */
DEVICE inline int exchange(const Board &board, Move move) {
    if (board.colours[board.turn] & bit(move.target)) return 0;
    int exposed = kind_on(board, move.origin), balance = value_of(kind_on(board, move.target));
    if (exposed == PAWN && bit(move.target) & END_RANKS) exposed = QUEEN, balance += value_of(QUEEN) - value_of(PAWN);
    int least = -99, most = 99; /* what each side can make sure of by stopping */
    Bitboard occupied = occupancy(board) ^ bit(move.origin);
    for (int side = board.turn ^ 1;; side ^= 1) {
        bool ours = side == (int)board.turn;
        ours ? least = max(least, min(balance, most)) : most = min(most, max(balance, least));
        Bitboard able = attackers(board, side, move.target, occupied);
        if (!able || least >= most) return ours ? least : most;
        balance += (ours ? 1 : -1) * (exposed == KING ? 50 : value_of(exposed));
        for (exposed = PAWN; !(able & board.kinds[exposed]);) exposed++;
        occupied ^= bit(lowest_bit(able & board.kinds[exposed]));
    }
}
