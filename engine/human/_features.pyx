"""The model's input features. Each field below is a one-hot group: each cell is a feature, with a row of weights.

Everything is seen from the side to move. A change here needs a new version of the model's file, and a new model.
"""

from libc.math cimport sqrtf

from engine.board._bitboards cimport advance, attacks_of, file_mask, geometry, own_rank, pawn_cover, pop_square, several
from engine.board._movegen cimport is_legal
from engine.board._position cimport (
    Position,
    attackers,
    captured_kind,
    castled_king_square,
    is_noisy,
    king_square,
    make_move,
    make_unhashed_move,
    moved_piece,
    occupancy,
    pieces_of,
)
from engine.board.see cimport see_value
from engine.board.types cimport (
    BISHOP,
    CASTLING,
    KING,
    NO_KIND,
    NO_MOVE,
    NO_PIECE,
    NO_SQUARE,
    PAWN,
    PROMOTION,
    QUEEN,
    Bitboard,
    Move,
    bit,
    file_of,
    flag_of,
    is_promotion,
    kind_of,
    origin_of,
    rank_of,
    seen_by,
    target_of,
)
from engine.human.tactics cimport (
    EVEN_EXCHANGE,
    SEE_BUCKETS,
    GAINS,
    Tactics,
    see_bucket,
    tactics_of,
    piece_attacks,
    threats_of,
)
from engine.human.root cimport AGES, UNSEARCHED, PlayedMove
from engine.native.system cimport lowest_bit, popcount


cdef enum:
    KINDS = 6
    KINDS_OR_NONE = 7
    BUCKETS = 40  # of a score's size
    SIGNED_BUCKETS = 2 * BUCKETS + 1
    DISTANCES = 9  # in king's moves, or unknown
    CONTENTS = 14  # of a square: a piece, nothing, or the board's edge
    RANKS = 10  # of a move among the others

cdef struct PositionFeatures:
    char piece[12][64]  # one for each piece on the board, and
    char missing[1]  # one for each that is missing from 32
    char their_last[KINDS_OR_NONE][65]
    char their_last_origin[65]
    char our_last[KINDS_OR_NONE][65]
    char our_last_origin[65]
    char last_victims[KINDS_OR_NONE][KINDS_OR_NONE]
    char earlier_movers[KINDS_OR_NONE][KINDS_OR_NONE]
    char castling[16]
    char ply[2][48]
    char halfmove_clock[11]
    char static_score[SIGNED_BUCKETS]
    char best_score[SIGNED_BUCKETS]
    char best_gain[SIGNED_BUCKETS]
    char lead_of_best[BUCKETS + 1]
    char material[31]
    char our_pieces[16]
    char their_pieces[16]
    char mobility[2][16]
    char our_capture[GAINS][KINDS_OR_NONE][3]
    char their_capture[GAINS][KINDS_OR_NONE][3]
    char their_hanging[65]
    char our_hanging[65]
    char checks[2][3][2][3]
    char best_mover[KINDS][KINDS_OR_NONE]
    char good_moves[RANKS]

cdef struct MoveFeatures:
    # The move itself
    char origin[KINDS][64]
    char target[KINDS][64]
    char direction[KINDS][5][9]
    char capture[KINDS][KINDS_OR_NONE][4]
    char exchange[KINDS][SEE_BUCKETS][2]
    char check[KINDS][4][6]
    # What the searches say of it
    char static_gain[SIGNED_BUCKETS]
    char behind_after_captures[BUCKETS + 1]
    char behind_after_replies[BUCKETS + 2]
    char change_by_captures[SIGNED_BUCKETS]
    char change_by_replies[SIGNED_BUCKETS + 1]
    char score[SIGNED_BUCKETS]
    char ranks[RANKS][RANKS]
    char reply[KINDS_OR_NONE][3][2][3]
    # Safety: the cheapest attacker and defender, and their numbers
    char origin_safety[KINDS][KINDS_OR_NONE][3]
    char target_safety[KINDS][KINDS_OR_NONE][KINDS_OR_NONE]
    char target_attackers[KINDS_OR_NONE][4][4]
    char their_capture[GAINS][KINDS_OR_NONE][3]
    char their_path[KINDS_OR_NONE][8][3]
    char their_tactics[2][3][3][2]
    char danger[GAINS][GAINS][3]
    char defence[GAINS][16]
    # Attack
    char our_threat[GAINS][KINDS_OR_NONE][3]
    char our_tactics[2][3][3][3]
    char attacked[KINDS][64]
    char attacked_before[64]
    char loose_and_defended[KINDS][3][3][3]
    char x_ray[3][KINDS_OR_NONE][KINDS_OR_NONE]
    char king_ring[KINDS][4][4]
    char their_king[KINDS][8][3]
    char our_king[KINDS][8][3]
    # The moves before
    char their_last[2][32]
    char near_their_last[DISTANCES][DISTANCES]
    char our_last[KINDS][16]
    char near_our_last[DISTANCES][DISTANCES]
    char near_earlier[DISTANCES][DISTANCES]
    char age[KINDS][AGES][2]
    char victim_age[KINDS_OR_NONE][AGES]
    char legal_before[SEE_BUCKETS + 2][2][3][2]
    char repetition[3][5][2]
    # Placement
    char piece_mobility[KINDS][6][6]
    char mobility[9][9]
    char files[KINDS][16][2]
    char surroundings[5][CONTENTS][CONTENTS]

cdef struct FeatureList:  # the active features: a feature's index is its cell's offset in its struct
    const char* first
    uint16_t* next

cdef struct MoveContext:  # a move, with what several of its features need
    const Candidate* candidate
    Move encoded
    int us
    int kind
    int origin
    int target
    int victim
    Bitboard attacks_before
    Bitboard attacks
    Position after
    Tactics theirs
    Tactics ours

cdef PositionFeatures P
cdef MoveFeatures M
POSITION_FEATURES = sizeof(PositionFeatures)
MOVE_FEATURES = sizeof(MoveFeatures)


cdef inline void add(FeatureList* active, const char* feature) noexcept nogil:
    active.next[0] = <uint16_t>(feature - active.first)
    active.next += 1


cdef inline int clamp(int number, int limit) noexcept nogil:
    """From -limit to limit, as an index from 0."""
    return limit + max(-limit, min(number, limit))


cdef inline int bucket(int score) noexcept nogil:
    """Finest near zero: a pawn is in the ninth, and only a mate is in the last."""
    return BUCKETS if score > 20000 else min(<int>(0.6 * sqrtf(score)), BUCKETS - 1)


cdef inline int signed_bucket(int score) noexcept nogil:
    return BUCKETS + bucket(score) if score >= 0 else BUCKETS - bucket(-score)


cdef inline int up_to(int most, Bitboard squares) noexcept nogil:
    return min(popcount(squares), most)


cdef inline int trend(int before, int after) noexcept nogil:
    return 1 + (after > before) - (after < before)


cdef inline int distance(int one, int other) noexcept nogil:
    if other == NO_SQUARE:
        return DISTANCES - 1
    return max(abs(file_of(one) - file_of(other)), abs(rank_of(one) - rank_of(other)))


cdef inline Bitboard bit_or_none(int square) noexcept nogil:
    return 0 if square == NO_SQUARE else bit(square)


cdef inline int seen_or_none(int us, int square) noexcept nogil:
    return square if square == NO_SQUARE else seen_by(us, square)


cdef inline int cheapest(const Position* position, Bitboard pieces) noexcept nogil:
    cdef int kind = PAWN
    while kind < NO_KIND and not pieces & position.kinds[kind]:
        kind += 1
    return kind


cdef inline int kinds_among(const Position* position, Bitboard pieces) noexcept nogil:
    cdef int kind, kinds = 0
    for kind in range(KINDS):
        kinds |= (pieces & position.kinds[kind] != 0) << kind
    return kinds


cdef inline int victim_of(const Position* position, const Tactics* tactics) noexcept nogil:
    return captured_kind(position, tactics.capture) if tactics.capture else NO_KIND


cdef inline int content(const Position* position, int us, int square, int right, int ahead) noexcept nogil:
    cdef int file = file_of(square) + right, rank = rank_of(seen_by(us, square)) + ahead, piece
    if (file | rank) & ~7:
        return CONTENTS - 1
    piece = position.squares[seen_by(us, 8 * rank + file)]
    return piece if piece == NO_PIECE else piece ^ us


cdef inline void add_board(FeatureList* active, const Position* position, int ply) noexcept nogil:
    cdef int us = position.turn, square, lead = 0, castling = 0, side
    cdef Bitboard group = occupancy(position), rooks
    for _ in range(32 - popcount(group)):
        add(active, P.missing)
    while group:
        square = pop_square(&group)
        add(active, &P.piece[position.squares[square] ^ us][seen_by(us, square)])
        lead += see_value(kind_of(position.squares[square])) * (1 if position.squares[square] & 1 == us else -1)
    for side in range(2):
        rooks, group = position.castling_rooks & own_rank(us ^ side, 0), pieces_of(position, KING, us ^ side)
        castling = 4 * castling + 2 * (rooks & (group - 1) != 0) + (rooks > group)
    add(active, &P.castling[castling])
    add(active, &P.ply[us][ply // 2 if ply < 48 else min(18 + ply // 8, 47)])
    add(active, &P.halfmove_clock[min(<int>sqrtf(position.halfmove_clock), 10)])
    add(active, &P.material[clamp(lead // 100, 15)])
    add(active, &P.our_pieces[popcount(position.colours[us]) - 1])
    add(active, &P.their_pieces[popcount(position.colours[us ^ 1]) - 1])


cdef inline void add_last_moves(FeatureList* active, const PlayedMove* played, int us) noexcept nogil:
    add(active, &P.their_last[played[0].kind][seen_or_none(us, played[0].target)])
    add(active, &P.their_last_origin[seen_or_none(us, played[0].origin)])
    add(active, &P.our_last[played[1].kind][seen_or_none(us, played[1].target)])
    add(active, &P.our_last_origin[seen_or_none(us, played[1].origin)])
    add(active, &P.last_victims[played[0].victim][played[1].victim])
    add(active, &P.earlier_movers[played[2].kind][played[3].kind])


cdef inline void add_tactics(FeatureList* active, const Root* root) noexcept nogil:
    cdef const Position* position = root.position
    cdef const Tactics* ours = &root.ours
    cdef const Tactics* theirs = &root.threats
    add(active, &P.mobility[position.checkers != 0][min(root.count // (1 if position.checkers else 4), 15)])
    add(active, &P.our_capture[ours.gain][victim_of(position, ours)][up_to(2, ours.hanging)])
    add(active, &P.their_capture[theirs.gain][victim_of(position, theirs)][up_to(2, theirs.hanging)])
    add(active, &P.their_hanging[seen_by(position.turn, target_of(ours.capture)) if ours.hanging else NO_SQUARE])
    add(active, &P.our_hanging[seen_by(position.turn, target_of(theirs.capture)) if theirs.hanging else NO_SQUARE])
    add(active, &P.checks[ours.mates][min(ours.safe_checks, 2)][theirs.mates][min(theirs.safe_checks, 2)])


cdef inline void add_scores(FeatureList* active, const Root* root) noexcept nogil:
    cdef int index, score, best = root.best_after_replies, second = UNSEARCHED, good = 0
    cdef Move best_move = NO_MOVE
    for index in range(root.count):
        score = root.candidates[index].after_replies
        good += bucket(best - score) < 6
        if score == best and not best_move:
            best_move = root.candidates[index].move
        else:
            second = max(second, score)
    add(active, &P.static_score[signed_bucket(root.static_score)])
    add(active, &P.best_score[signed_bucket(best)])
    add(active, &P.best_gain[signed_bucket(best - root.static_score)])
    add(active, &P.lead_of_best[bucket(best - second)])
    add(active, &P.good_moves[min(good, RANKS - 1)])
    cdef int mover = kind_of(moved_piece(root.position, best_move))
    add(active, &P.best_mover[mover][captured_kind(root.position, best_move)])


cdef void position_features(const Root* root, int ply, uint16_t* indices) noexcept nogil:
    """The side to move has a move."""
    cdef FeatureList active = FeatureList(<const char*>&P, indices)
    add_board(&active, root.position, ply)
    add_last_moves(&active, root.played, root.position.turn)
    add_tactics(&active, root)
    add_scores(&active, root)


cdef inline void add_move(FeatureList* active, const Position* position, const MoveContext* move) noexcept nogil:
    cdef int origin = seen_by(move.us, move.origin), target = seen_by(move.us, move.target), kind = move.kind
    cdef int flag = flag_of(move.encoded), replies = move.theirs.mobility
    cdef int special = 3 if flag == PROMOTION + QUEEN else 2 if is_promotion(move.encoded) else flag != 0
    cdef Bitboard checkers = move.after.checkers
    cdef int check = 0 if not checkers else 3 if several(checkers) else 1 if checkers == bit(move.target) else 2
    cdef int sideways = min(abs(file_of(target) - file_of(origin)), 4)
    add(active, &M.origin[kind][origin])
    add(active, &M.target[kind][target])
    add(active, &M.direction[kind][sideways][clamp(rank_of(target) - rank_of(origin), 4)])
    add(active, &M.capture[kind][move.victim][special])
    add(active, &M.exchange[kind][see_bucket(position, move.encoded)][move.victim != NO_KIND])
    add(active, &M.check[kind][check][replies if replies < 4 else 4 + (replies > 6)])


cdef inline void add_searches(FeatureList* active, const Root* root, const MoveContext* move) noexcept nogil:
    cdef const Candidate* candidate = move.candidate
    cdef bint searched = candidate.after_replies != UNSEARCHED
    cdef int score = candidate.after_replies if searched else candidate.after_captures
    cdef int loss = bucket(max(candidate.static_score - score, 0))
    cdef Position after_reply
    add(active, &M.static_gain[signed_bucket(candidate.static_score - root.static_score)])
    add(active, &M.behind_after_captures[bucket(root.best_after_captures - candidate.after_captures)])
    add(active, &M.behind_after_replies[bucket(root.best_after_replies - score) if searched else BUCKETS + 1])
    add(active, &M.change_by_captures[signed_bucket(candidate.after_captures - candidate.static_score)])
    add(active, &M.change_by_replies[signed_bucket(score - candidate.after_captures) if searched else SIGNED_BUCKETS])
    add(active, &M.score[signed_bucket(score)])
    add(active, &M.ranks[min(candidate.capture_rank, RANKS - 1)][min(candidate.reply_rank, RANKS - 1)])
    if not candidate.reply or not is_legal(&move.after, candidate.reply):
        add(active, &M.reply[NO_KIND][0][0][0])
        return
    make_unhashed_move(&move.after, candidate.reply, &after_reply)
    cdef int takes = is_noisy(&move.after, candidate.reply) + (target_of(candidate.reply) == move.target)
    cdef int replier = kind_of(moved_piece(&move.after, candidate.reply))
    add(active, &M.reply[replier][takes][after_reply.checkers != 0][min(loss // 6, 2)])


cdef inline void add_attackers(FeatureList* active, const Position* position, const MoveContext* move) noexcept nogil:
    cdef const Position* after = &move.after
    cdef Bitboard before = attackers(position, move.origin, occupancy(position))
    cdef Bitboard there = attackers(after, move.target, occupancy(after))
    cdef Bitboard enemies = there & after.colours[move.us ^ 1], friends = there & after.colours[move.us]
    cdef int attacker = cheapest(position, before & position.colours[move.us ^ 1])
    add(active, &M.origin_safety[move.kind][attacker][up_to(2, before & position.colours[move.us])])
    add(active, &M.target_safety[move.kind][cheapest(after, enemies)][cheapest(after, friends)])
    add(active, &M.target_attackers[cheapest(after, enemies)][up_to(3, enemies)][up_to(3, friends)])


cdef inline void add_dangers(FeatureList* active, const Root* root, const MoveContext* move) noexcept nogil:
    cdef const Tactics* theirs = &move.theirs
    cdef const Tactics* threats = &root.threats
    cdef int origin = origin_of(theirs.capture), target = target_of(theirs.capture), defence = 0, heading
    cdef int whose = 0 if target == move.target else 1 if threats.hanging & bit(target) else 2
    add(active, &M.their_capture[theirs.gain][victim_of(&move.after, theirs)][whose])
    if theirs.hanging:
        heading = trend(rank_of(seen_by(move.us, origin)), rank_of(seen_by(move.us, target)))
        add(active, &M.their_path[kind_of(move.after.squares[origin])][distance(origin, target)][heading])
    else:
        add(active, &M.their_path[NO_KIND][0][0])
    add(active, &M.their_tactics[theirs.mates][min(theirs.safe_checks, 2)][up_to(2, theirs.hanging)][threats.mates])
    add(active, &M.danger[threats.gain][theirs.gain][trend(threats.safe_checks, theirs.safe_checks)])
    if threats.capture:
        origin, target = origin_of(threats.capture), target_of(threats.capture)
        defence = (
            (move.origin == target)
            + 2 * (move.attacks & bit(target) != 0)
            + 4 * ((geometry.between[origin][target] | bit(origin)) & bit(move.target) != 0)
            + 8 * (move.attacks & bit(origin) != 0)
        )
    add(active, &M.defence[threats.gain][defence])


cdef inline void add_threats(FeatureList* active, const Root* root, const MoveContext* move) noexcept nogil:
    cdef const Position* after = &move.after
    cdef const Tactics* ours = &move.ours
    cdef Bitboard enemies = after.colours[move.us ^ 1], group = move.attacks & enemies
    cdef bint old = root.ours.hanging & bit(target_of(ours.capture)) != 0
    cdef int whose = 1 if old else 2 * (origin_of(ours.capture) != move.target)
    cdef int loose = 0, checks = min(ours.safe_checks, 2)
    add(active, &M.our_threat[ours.gain][victim_of(after, ours)][whose])
    add(active, &M.our_tactics[ours.mates][checks][up_to(2, ours.hanging)][up_to(2, root.ours.hanging)])
    add(active, &M.attacked[move.kind][kinds_among(after, group)])
    add(active, &M.attacked_before[kinds_among(root.position, move.attacks_before & enemies)])
    while group:
        loose += not attackers(after, pop_square(&group), occupancy(after)) & enemies
    cdef int defends = min(count_attacked(after, move.attacks & after.colours[move.us], enemies), 2)
    cdef int defended = min(count_attacked(after, move.attacks_before & root.position.colours[move.us], enemies), 2)
    add(active, &M.loose_and_defended[move.kind][min(loose, 2)][defends][defended])


cdef inline int count_attacked(const Position* position, Bitboard pieces, Bitboard enemies) noexcept nogil:
    cdef int count = 0
    while pieces:
        count += attackers(position, pop_square(&pieces), occupancy(position)) & enemies != 0
    return count


cdef inline void add_x_rays(FeatureList* active, const MoveContext* move) noexcept nogil:
    """Pins, skewers and discovered attacks: the best enemy piece that a slider would attack, but for one in between."""
    cdef const Position* after = &move.after
    cdef Bitboard occupied = occupancy(after), enemies = after.colours[move.us ^ 1], behind, between
    cdef int back = KING, front
    if BISHOP <= move.kind <= QUEEN:
        behind = attacks_of(move.kind, move.target, occupied & ~move.attacks) & ~move.attacks & enemies
        if behind:
            while not behind & after.kinds[back]:
                back -= 1
            between = geometry.between[move.target][lowest_bit(behind & after.kinds[back])]
            front = cheapest(after, between & enemies)
            add(active, &M.x_ray[move.kind - BISHOP][front][back])
            return
    add(active, &M.x_ray[0][NO_KIND][NO_KIND])


cdef inline void add_kings(FeatureList* active, const Position* position, const MoveContext* move) noexcept nogil:
    cdef int theirs = king_square(position, move.us ^ 1), ours = king_square(position, move.us)
    cdef Bitboard ring = geometry.king[theirs]
    cdef int away = distance(move.target, theirs), home = distance(move.target, ours)
    add(active, &M.king_ring[move.kind][up_to(3, move.attacks_before & ring)][up_to(3, move.attacks & ring)])
    add(active, &M.their_king[move.kind][away][trend(distance(move.origin, theirs), away)])
    add(active, &M.our_king[move.kind][home][trend(distance(move.origin, ours), home)])


cdef inline Bitboard attacks_from(const Position* position, int square) noexcept nogil:
    if square == NO_SQUARE or position.squares[square] == NO_PIECE:
        return 0
    return piece_attacks(kind_of(position.squares[square]), position.squares[square] & 1, square, occupancy(position))


cdef inline void add_recent_moves(FeatureList* active, const Root* root, const MoveContext* move) noexcept nogil:
    """People attend to the squares of the last moves, and continue their plans."""
    cdef const PlayedMove* played = &root.played[0]
    cdef Bitboard mover = bit_or_none(played[0].target), its_attacks = attacks_from(root.position, played[0].target)
    cdef Bitboard path = geometry.between[move.origin][move.target] | bit(move.target)
    cdef int theirs = (
        (move.target == played[0].target)
        + 2 * (move.attacks & mover != 0)
        + 4 * (move.attacks_before & mover != 0)
        + 8 * (its_attacks & bit(move.origin) != 0)
        + 16 * (its_attacks & bit(move.target) != 0)
    )
    cdef int ours = (
        (move.origin == played[1].target)
        + 2 * (path & bit_or_none(played[1].origin) != 0)
        + 4 * (attacks_from(root.position, played[1].target) & bit(move.target) != 0)
        + 8 * (path & bit_or_none(played[0].origin) != 0)
    )
    add(active, &M.their_last[played[0].victim != NO_KIND][theirs])
    add(active, &M.our_last[move.kind][ours])
    add(active, &M.near_their_last[distance(move.origin, played[0].target)][distance(move.target, played[0].target)])
    add(active, &M.near_our_last[distance(move.origin, played[1].target)][distance(move.target, played[1].target)])
    add(active, &M.near_earlier[distance(move.target, played[2].target)][distance(move.target, played[3].target)])
    add(active, &M.age[move.kind][root.ages[move.origin]][root.threats.hanging & bit(move.origin) != 0])
    add(active, &M.victim_age[move.victim][root.ages[move.target]])


cdef inline void add_history(FeatureList* active, const Root* root, const MoveContext* move) noexcept nogil:
    """A move that was legal a turn ago, and was not played, was probably overlooked or rejected."""
    cdef const Position* position = root.position
    cdef int then = SEE_BUCKETS + (root.earlier < 2), back, repetitions = 0
    cdef bint took = False, undoes = move.origin == root.played[1].target and move.target == root.played[1].origin
    if root.earlier >= 2 and is_legal(position - 2, move.encoded):
        then, took = see_bucket(position - 2, move.encoded), is_noisy(position - 2, move.encoded)
    cdef int now = trend(EVEN_EXCHANGE, see_bucket(position, move.encoded))
    add(active, &M.legal_before[then][took][now][move.victim != NO_KIND])
    for back in range(3, min(move.after.reversible - 1, root.earlier) + 1, 2):
        repetitions += (position - back).key == move.after.key
    add(active, &M.repetition[min(repetitions, 2)][clamp(root.best_after_replies // 200, 2)][undoes])


cdef inline void add_placement(FeatureList* active, const Root* root, const MoveContext* move) noexcept nogil:
    cdef const Position* position = root.position
    cdef int us = move.us, target = move.target
    cdef Bitboard ours = pieces_of(position, PAWN, us) & ~bit(move.origin), theirs = pieces_of(position, PAWN, us ^ 1)
    cdef Bitboard safe = ~position.colours[us] & ~pawn_cover(us ^ 1, theirs)
    cdef Bitboard old_file = file_mask(file_of(move.origin)), file = file_mask(file_of(target))
    cdef int files = (ours & file != 0) + 2 * (theirs & file != 0)
    files += 4 * (ours & old_file != 0) + 8 * (theirs & old_file != 0)
    cdef Bitboard ahead = geometry.pawn[us][target] | (advance(us, bit(target)) if move.kind == PAWN else 0)
    for _ in range(4):
        ahead |= advance(us, ahead)
    cdef int our_change = 0 if move.after.checkers else move.ours.mobility - root.count
    cdef int their_change = 0 if position.checkers else move.theirs.mobility - root.threats.mobility
    cdef int safe_before = up_to(10, move.attacks_before & safe), safe_after = up_to(10, move.attacks & safe)
    add(active, &M.piece_mobility[move.kind][safe_before // 2][safe_after // 2])
    add(active, &M.mobility[clamp(our_change // 2, 4)][clamp(their_change // 2, 4)])
    add(active, &M.files[move.kind][files][ahead & theirs != 0])
    position = &move.after
    add(active, &M.surroundings[0][content(position, us, target, -1, 1)][content(position, us, target, 1, 1)])
    add(active, &M.surroundings[1][content(position, us, target, -1, 0)][content(position, us, target, 1, 0)])
    add(active, &M.surroundings[2][content(position, us, target, -1, -1)][content(position, us, target, 1, -1)])
    add(active, &M.surroundings[3][content(position, us, target, 0, 1)][content(position, us, target, 0, -1)])
    add(active, &M.surroundings[4][content(position, us, move.origin, 0, 1)][content(position, us, move.origin, 0, -1)])


cdef void move_features(const Root* root, const Candidate* candidate, uint16_t* indices) noexcept nogil:
    cdef const Position* position = root.position
    cdef FeatureList active = FeatureList(<const char*>&M, indices)
    cdef MoveContext move
    move.candidate, move.encoded, move.us = candidate, candidate.move, position.turn
    move.origin, move.target = origin_of(move.encoded), target_of(move.encoded)
    move.kind, move.victim = kind_of(moved_piece(position, move.encoded)), captured_kind(position, move.encoded)
    if flag_of(move.encoded) == CASTLING:
        move.target = castled_king_square(move.origin, move.target)
    make_move(position, move.encoded, &move.after)
    move.attacks_before, move.attacks = attacks_from(position, move.origin), attacks_from(&move.after, move.target)
    move.theirs, move.ours = tactics_of(&move.after), threats_of(&move.after)
    add_move(&active, position, &move)
    add_searches(&active, root, &move)
    add_attackers(&active, position, &move)
    add_dangers(&active, root, &move)
    add_threats(&active, root, &move)
    add_x_rays(&active, &move)
    add_kings(&active, position, &move)
    add_recent_moves(&active, root, &move)
    add_history(&active, root, &move)
    add_placement(&active, root, &move)
