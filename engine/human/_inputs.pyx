"""The model's inputs. Each field below is a question, each of its cells an answer, and each answer has its weights.

All is seen from the side to move. A change here needs a new version of the model's file, and a new model.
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
from engine.human.prospects cimport (
    EVEN_EXCHANGE,
    EXCHANGE_LEVELS,
    GAINS,
    Prospects,
    exchange_level,
    prospects_of,
    reach_of,
    threats_of,
)
from engine.human.scene cimport AGES, UNSEARCHED, Played
from engine.native.system cimport lowest_bit, popcount


cdef enum:
    KINDS = 6
    KINDS_OR_NONE = 7
    STEPS = 40  # of a score's size, finest near zero
    SIGNED_STEPS = 2 * STEPS + 1
    DISTANCES = 9  # in king's moves, or unknown
    CONTENTS = 14  # of a square: a piece, nothing, or the board's edge
    RANKS = 10  # of a move among the others

cdef struct PositionInputs:
    char piece[12][64]  # one for each piece on the board, and
    char taken[1]  # one for each that is missing from 32
    char their_last[KINDS_OR_NONE][65]
    char their_last_origin[65]
    char our_last[KINDS_OR_NONE][65]
    char our_last_origin[65]
    char last_victims[KINDS_OR_NONE][KINDS_OR_NONE]
    char earlier_movers[KINDS_OR_NONE][KINDS_OR_NONE]
    char castling[16]
    char ply[2][48]
    char halfmove_clock[11]
    char static_score[SIGNED_STEPS]
    char best_score[SIGNED_STEPS]
    char best_gain[SIGNED_STEPS]
    char lead_of_best[STEPS + 1]
    char material[31]
    char our_pieces[16]
    char their_pieces[16]
    char mobility[2][16]
    char our_capture[GAINS][KINDS_OR_NONE][3]
    char their_capture[GAINS][KINDS_OR_NONE][3]
    char our_prey[65]
    char their_prey[65]
    char checks[2][3][2][3]
    char best_mover[KINDS][KINDS_OR_NONE]
    char good_moves[RANKS]

cdef struct MoveInputs:
    # The move itself
    char origin[KINDS][64]
    char target[KINDS][64]
    char step[KINDS][5][9]
    char capture[KINDS][KINDS_OR_NONE][4]
    char exchange[KINDS][EXCHANGE_LEVELS][2]
    char check[KINDS][4][6]
    # What the searches say of it
    char gain_at_once[SIGNED_STEPS]
    char behind_after_captures[STEPS + 1]
    char behind_after_replies[STEPS + 2]
    char change_by_captures[SIGNED_STEPS]
    char change_by_replies[SIGNED_STEPS + 1]
    char score[SIGNED_STEPS]
    char ranks[RANKS][RANKS]
    char reply[KINDS_OR_NONE][3][2][3]
    # Safety: the cheapest attacker and defender, and their numbers
    char origin_guard[KINDS][KINDS_OR_NONE][3]
    char target_guard[KINDS][KINDS_OR_NONE][KINDS_OR_NONE]
    char target_fight[KINDS_OR_NONE][4][4]
    char their_capture[GAINS][KINDS_OR_NONE][3]
    char their_path[KINDS_OR_NONE][8][3]
    char their_tactics[2][3][3][2]
    char danger[GAINS][GAINS][3]
    char answer[GAINS][16]
    # Attack
    char our_threat[GAINS][KINDS_OR_NONE][3]
    char our_tactics[2][3][3][3]
    char attacked[KINDS][64]
    char attacked_before[64]
    char loose_and_guarded[KINDS][3][3][3]
    char lined_up[3][KINDS_OR_NONE][KINDS_OR_NONE]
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
    char passed_over[EXCHANGE_LEVELS + 2][2][3][2]
    char repetition[3][5][2]
    # Placement
    char freedom[KINDS][6][6]
    char mobility[9][9]
    char files[KINDS][16][2]
    char surroundings[5][CONTENTS][CONTENTS]

cdef struct Sheet:  # where the answers are written, as numbers counted from the first field
    const char* first
    uint16_t* next

cdef struct Step:  # a move, with what all the questions about it need
    Move move
    int us
    int kind
    int origin
    int target
    int victim
    Bitboard reach_before
    Bitboard reach
    Position after
    Prospects theirs
    Prospects ours

cdef PositionInputs P
cdef MoveInputs M
POSITION_INPUTS = sizeof(PositionInputs)
MOVE_INPUTS = sizeof(MoveInputs)


cdef inline void tick(Sheet* sheet, const char* answer) noexcept nogil:
    sheet.next[0] = <uint16_t>(answer - sheet.first)
    sheet.next += 1


cdef inline int clamp(int number, int low, int high) noexcept nogil:
    return max(low, min(number, high))


cdef inline int steps(int score) noexcept nogil:
    """A pawn is nine steps from zero, and only a mate is the last."""
    return STEPS if score > 20000 else min(<int>(0.6 * sqrtf(score)), STEPS - 1)


cdef inline int signed_steps(int score) noexcept nogil:
    return STEPS + steps(score) if score >= 0 else STEPS - steps(-score)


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


cdef inline int victim_of(const Position* position, const Prospects* prospects) noexcept nogil:
    return captured_kind(position, prospects.capture) if prospects.capture else NO_KIND


cdef inline int content(const Position* position, int us, int square, int right, int ahead) noexcept nogil:
    cdef int file = file_of(square) + right, rank = rank_of(seen_by(us, square)) + ahead, piece
    if (file | rank) & ~7:
        return CONTENTS - 1
    piece = position.squares[seen_by(us, 8 * rank + file)]
    return piece if piece == NO_PIECE else piece ^ us


cdef inline void the_board(Sheet* sheet, const Position* position, int ply) noexcept nogil:
    cdef int us = position.turn, square, lead = 0, castling = 0, side
    cdef Bitboard group = occupancy(position), rooks
    for _ in range(32 - popcount(group)):
        tick(sheet, P.taken)
    while group:
        square = pop_square(&group)
        tick(sheet, &P.piece[position.squares[square] ^ us][seen_by(us, square)])
        lead += see_value(kind_of(position.squares[square])) * (1 if position.squares[square] & 1 == us else -1)
    for side in range(2):
        rooks, group = position.castling_rooks & own_rank(us ^ side, 0), pieces_of(position, KING, us ^ side)
        castling = 4 * castling + 2 * (rooks & (group - 1) != 0) + (rooks > group)
    tick(sheet, &P.castling[castling])
    tick(sheet, &P.ply[us][ply // 2 if ply < 48 else min(18 + ply // 8, 47)])
    tick(sheet, &P.halfmove_clock[min(<int>sqrtf(position.halfmove_clock), 10)])
    tick(sheet, &P.material[15 + clamp(lead // 100, -15, 15)])
    tick(sheet, &P.our_pieces[popcount(position.colours[us]) - 1])
    tick(sheet, &P.their_pieces[popcount(position.colours[us ^ 1]) - 1])


cdef inline void the_last_moves(Sheet* sheet, const Played* played, int us) noexcept nogil:
    tick(sheet, &P.their_last[played[0].kind][seen_or_none(us, played[0].target)])
    tick(sheet, &P.their_last_origin[seen_or_none(us, played[0].origin)])
    tick(sheet, &P.our_last[played[1].kind][seen_or_none(us, played[1].target)])
    tick(sheet, &P.our_last_origin[seen_or_none(us, played[1].origin)])
    tick(sheet, &P.last_victims[played[0].victim][played[1].victim])
    tick(sheet, &P.earlier_movers[played[2].kind][played[3].kind])


cdef inline void the_tension(Sheet* sheet, const Scene* scene) noexcept nogil:
    cdef const Position* position = scene.position
    cdef const Prospects* ours = &scene.ours
    cdef const Prospects* theirs = &scene.threats
    tick(sheet, &P.mobility[position.checkers != 0][min(scene.count // (1 if position.checkers else 4), 15)])
    tick(sheet, &P.our_capture[ours.gain][victim_of(position, ours)][up_to(2, ours.prey)])
    tick(sheet, &P.their_capture[theirs.gain][victim_of(position, theirs)][up_to(2, theirs.prey)])
    tick(sheet, &P.our_prey[seen_by(position.turn, target_of(ours.capture)) if ours.prey else NO_SQUARE])
    tick(sheet, &P.their_prey[seen_by(position.turn, target_of(theirs.capture)) if theirs.prey else NO_SQUARE])
    tick(sheet, &P.checks[ours.mates][min(ours.safe_checks, 2)][theirs.mates][min(theirs.safe_checks, 2)])


cdef inline void the_scores(Sheet* sheet, const Scene* scene) noexcept nogil:
    cdef int index, score, best = scene.best_after_replies, second = UNSEARCHED, good = 0
    cdef Move best_move = NO_MOVE
    for index in range(scene.count):
        score = scene.candidates[index].after_replies
        good += steps(best - score) < 6
        if score == best and not best_move:
            best_move = scene.candidates[index].move
        else:
            second = max(second, score)
    tick(sheet, &P.static_score[signed_steps(scene.static_score)])
    tick(sheet, &P.best_score[signed_steps(best)])
    tick(sheet, &P.best_gain[signed_steps(best - scene.static_score)])
    tick(sheet, &P.lead_of_best[steps(best - second)])
    tick(sheet, &P.good_moves[min(good, RANKS - 1)])
    cdef int mover = kind_of(moved_piece(scene.position, best_move))
    tick(sheet, &P.best_mover[mover][captured_kind(scene.position, best_move)])


cdef void describe_position(const Scene* scene, int ply, uint16_t* inputs) noexcept nogil:
    """The side to move has a move."""
    cdef Sheet sheet = Sheet(<const char*>&P, inputs)
    the_board(&sheet, scene.position, ply)
    the_last_moves(&sheet, scene.played, scene.position.turn)
    the_tension(&sheet, scene)
    the_scores(&sheet, scene)


cdef inline void the_move(Sheet* sheet, const Position* position, const Step* step) noexcept nogil:
    cdef int origin = seen_by(step.us, step.origin), target = seen_by(step.us, step.target), kind = step.kind
    cdef int flag = flag_of(step.move), replies = step.theirs.mobility
    cdef int special = 3 if flag == PROMOTION + QUEEN else 2 if is_promotion(step.move) else flag != 0
    cdef Bitboard checkers = step.after.checkers
    cdef int check = 0 if not checkers else 3 if several(checkers) else 1 if checkers == bit(step.target) else 2
    cdef int sideways = min(abs(file_of(target) - file_of(origin)), 4)
    tick(sheet, &M.origin[kind][origin])
    tick(sheet, &M.target[kind][target])
    tick(sheet, &M.step[kind][sideways][4 + clamp(rank_of(target) - rank_of(origin), -4, 4)])
    tick(sheet, &M.capture[kind][step.victim][special])
    tick(sheet, &M.exchange[kind][exchange_level(position, step.move)][step.victim != NO_KIND])
    tick(sheet, &M.check[kind][check][replies if replies < 4 else 4 + (replies > 6)])


cdef inline void the_searches(Sheet* sheet, const Scene* scene, const Candidate* move, const Step* step) noexcept nogil:
    cdef bint searched = move.after_replies != UNSEARCHED
    cdef int score = move.after_replies if searched else move.after_captures
    cdef int setback = steps(max(move.at_once - score, 0))
    cdef Position answered
    tick(sheet, &M.gain_at_once[signed_steps(move.at_once - scene.static_score)])
    tick(sheet, &M.behind_after_captures[steps(scene.best_after_captures - move.after_captures)])
    tick(sheet, &M.behind_after_replies[steps(scene.best_after_replies - score) if searched else STEPS + 1])
    tick(sheet, &M.change_by_captures[signed_steps(move.after_captures - move.at_once)])
    tick(sheet, &M.change_by_replies[signed_steps(score - move.after_captures) if searched else SIGNED_STEPS])
    tick(sheet, &M.score[signed_steps(score)])
    tick(sheet, &M.ranks[min(move.capture_rank, RANKS - 1)][min(move.reply_rank, RANKS - 1)])
    if not move.reply or not is_legal(&step.after, move.reply):
        tick(sheet, &M.reply[NO_KIND][0][0][0])
        return
    make_unhashed_move(&step.after, move.reply, &answered)
    cdef int takes = is_noisy(&step.after, move.reply) + (target_of(move.reply) == step.target)
    cdef int replier = kind_of(moved_piece(&step.after, move.reply))
    tick(sheet, &M.reply[replier][takes][answered.checkers != 0][min(setback // 6, 2)])


cdef inline void the_guards(Sheet* sheet, const Position* position, const Step* step) noexcept nogil:
    cdef const Position* after = &step.after
    cdef Bitboard before = attackers(position, step.origin, occupancy(position))
    cdef Bitboard there = attackers(after, step.target, occupancy(after))
    cdef Bitboard foes = there & after.colours[step.us ^ 1], friends = there & after.colours[step.us]
    cdef int hunter = cheapest(position, before & position.colours[step.us ^ 1])
    tick(sheet, &M.origin_guard[step.kind][hunter][up_to(2, before & position.colours[step.us])])
    tick(sheet, &M.target_guard[step.kind][cheapest(after, foes)][cheapest(after, friends)])
    tick(sheet, &M.target_fight[cheapest(after, foes)][up_to(3, foes)][up_to(3, friends)])


cdef inline void the_dangers(Sheet* sheet, const Scene* scene, const Step* step) noexcept nogil:
    cdef const Prospects* theirs = &step.theirs
    cdef const Prospects* threats = &scene.threats
    cdef int origin = origin_of(theirs.capture), target = target_of(theirs.capture), answer = 0, heading
    cdef int whose = 0 if target == step.target else 1 if threats.prey & bit(target) else 2
    tick(sheet, &M.their_capture[theirs.gain][victim_of(&step.after, theirs)][whose])
    if theirs.prey:
        heading = trend(rank_of(seen_by(step.us, origin)), rank_of(seen_by(step.us, target)))
        tick(sheet, &M.their_path[kind_of(step.after.squares[origin])][distance(origin, target)][heading])
    else:
        tick(sheet, &M.their_path[NO_KIND][0][0])
    tick(sheet, &M.their_tactics[theirs.mates][min(theirs.safe_checks, 2)][up_to(2, theirs.prey)][threats.mates])
    tick(sheet, &M.danger[threats.gain][theirs.gain][trend(threats.safe_checks, theirs.safe_checks)])
    if threats.capture:
        origin, target = origin_of(threats.capture), target_of(threats.capture)
        answer = (
            (step.origin == target)
            + 2 * (step.reach & bit(target) != 0)
            + 4 * ((geometry.between[origin][target] | bit(origin)) & bit(step.target) != 0)
            + 8 * (step.reach & bit(origin) != 0)
        )
    tick(sheet, &M.answer[threats.gain][answer])


cdef inline void the_threats(Sheet* sheet, const Scene* scene, const Step* step) noexcept nogil:
    cdef const Position* after = &step.after
    cdef const Prospects* ours = &step.ours
    cdef Bitboard foes = after.colours[step.us ^ 1], group = step.reach & foes
    cdef bint old = scene.ours.prey & bit(target_of(ours.capture)) != 0
    cdef int whose = 1 if old else 2 * (origin_of(ours.capture) != step.target)
    cdef int loose = 0
    tick(sheet, &M.our_threat[ours.gain][victim_of(after, ours)][whose])
    tick(sheet, &M.our_tactics[ours.mates][min(ours.safe_checks, 2)][up_to(2, ours.prey)][up_to(2, scene.ours.prey)])
    tick(sheet, &M.attacked[step.kind][kinds_among(after, group)])
    tick(sheet, &M.attacked_before[kinds_among(scene.position, step.reach_before & foes)])
    while group:
        loose += not attackers(after, pop_square(&group), occupancy(after)) & foes
    cdef int guards = min(count_pressed(after, step.reach & after.colours[step.us], foes), 2)
    cdef int guarded = min(count_pressed(after, step.reach_before & scene.position.colours[step.us], foes), 2)
    tick(sheet, &M.loose_and_guarded[step.kind][min(loose, 2)][guards][guarded])


cdef inline int count_pressed(const Position* position, Bitboard pieces, Bitboard foes) noexcept nogil:
    cdef int count = 0
    while pieces:
        count += attackers(position, pop_square(&pieces), occupancy(position)) & foes != 0
    return count


cdef inline void the_line(Sheet* sheet, const Step* step) noexcept nogil:
    """Pins, skewers and masked attacks: the dearest enemy piece that a slider would attack, but for one in between."""
    cdef const Position* after = &step.after
    cdef Bitboard occupied = occupancy(after), behind, between
    cdef int back = KING, front
    if BISHOP <= step.kind <= QUEEN:
        behind = attacks_of(step.kind, step.target, occupied & ~step.reach) & ~step.reach & after.colours[step.us ^ 1]
        if behind:
            while not behind & after.kinds[back]:
                back -= 1
            between = geometry.between[step.target][lowest_bit(behind & after.kinds[back])]
            front = cheapest(after, between & after.colours[step.us ^ 1])
            tick(sheet, &M.lined_up[step.kind - BISHOP][front][back])
            return
    tick(sheet, &M.lined_up[0][NO_KIND][NO_KIND])


cdef inline void the_kings(Sheet* sheet, const Position* position, const Step* step) noexcept nogil:
    cdef int theirs = king_square(position, step.us ^ 1), ours = king_square(position, step.us)
    cdef Bitboard ring = geometry.king[theirs]
    cdef int away = distance(step.target, theirs), home = distance(step.target, ours)
    tick(sheet, &M.king_ring[step.kind][up_to(3, step.reach_before & ring)][up_to(3, step.reach & ring)])
    tick(sheet, &M.their_king[step.kind][away][trend(distance(step.origin, theirs), away)])
    tick(sheet, &M.our_king[step.kind][home][trend(distance(step.origin, ours), home)])


cdef inline Bitboard reach_from(const Position* position, int square) noexcept nogil:
    if square == NO_SQUARE or position.squares[square] == NO_PIECE:
        return 0
    return reach_of(kind_of(position.squares[square]), position.squares[square] & 1, square, occupancy(position))


cdef inline void the_thread(Sheet* sheet, const Scene* scene, const Step* step) noexcept nogil:
    """People look where the last moves were made, and go on with what they began."""
    cdef const Played* played = &scene.played[0]
    cdef Bitboard mover = bit_or_none(played[0].target), its_reach = reach_from(scene.position, played[0].target)
    cdef Bitboard path = geometry.between[step.origin][step.target] | bit(step.target)
    cdef int theirs = (
        (step.target == played[0].target)
        + 2 * (step.reach & mover != 0)
        + 4 * (step.reach_before & mover != 0)
        + 8 * (its_reach & bit(step.origin) != 0)
        + 16 * (its_reach & bit(step.target) != 0)
    )
    cdef int ours = (
        (step.origin == played[1].target)
        + 2 * (path & bit_or_none(played[1].origin) != 0)
        + 4 * (reach_from(scene.position, played[1].target) & bit(step.target) != 0)
        + 8 * (path & bit_or_none(played[0].origin) != 0)
    )
    tick(sheet, &M.their_last[played[0].victim != NO_KIND][theirs])
    tick(sheet, &M.our_last[step.kind][ours])
    tick(sheet, &M.near_their_last[distance(step.origin, played[0].target)][distance(step.target, played[0].target)])
    tick(sheet, &M.near_our_last[distance(step.origin, played[1].target)][distance(step.target, played[1].target)])
    tick(sheet, &M.near_earlier[distance(step.target, played[2].target)][distance(step.target, played[3].target)])
    tick(sheet, &M.age[step.kind][scene.ages[step.origin]][scene.threats.prey & bit(step.origin) != 0])
    tick(sheet, &M.victim_age[step.victim][scene.ages[step.target]])


cdef inline void the_past(Sheet* sheet, const Scene* scene, const Candidate* move, const Step* step) noexcept nogil:
    """A move that was there a turn ago, and was not played, has probably not been seen or not been liked."""
    cdef const Position* position = scene.position
    cdef int then = EXCHANGE_LEVELS + (scene.earlier < 2), back, seen = 0
    cdef bint took = False, undoes = step.origin == scene.played[1].target and step.target == scene.played[1].origin
    if scene.earlier >= 2 and is_legal(position - 2, step.move):
        then, took = exchange_level(position - 2, step.move), is_noisy(position - 2, step.move)
    cdef int now = trend(EVEN_EXCHANGE, exchange_level(position, step.move))
    tick(sheet, &M.passed_over[then][took][now][step.victim != NO_KIND])
    for back in range(3, min(step.after.reversible - 1, scene.earlier) + 1, 2):
        seen += (position - back).key == step.after.key
    tick(sheet, &M.repetition[min(seen, 2)][2 + clamp(scene.best_after_replies // 200, -2, 2)][undoes])


cdef inline void the_placement(Sheet* sheet, const Scene* scene, const Step* step) noexcept nogil:
    cdef const Position* position = scene.position
    cdef int us = step.us, target = step.target
    cdef Bitboard ours = pieces_of(position, PAWN, us) & ~bit(step.origin), theirs = pieces_of(position, PAWN, us ^ 1)
    cdef Bitboard room = ~position.colours[us] & ~pawn_cover(us ^ 1, theirs)
    cdef Bitboard old_file = file_mask(file_of(step.origin)), file = file_mask(file_of(target))
    cdef int files = (ours & file != 0) + 2 * (theirs & file != 0)
    files += 4 * (ours & old_file != 0) + 8 * (theirs & old_file != 0)
    cdef Bitboard ahead = geometry.pawn[us][target] | (advance(us, bit(target)) if step.kind == PAWN else 0)
    for _ in range(4):
        ahead |= advance(us, ahead)
    cdef int our_change = 0 if step.after.checkers else step.ours.mobility - scene.count
    cdef int their_change = 0 if position.checkers else step.theirs.mobility - scene.threats.mobility
    tick(sheet, &M.freedom[step.kind][up_to(10, step.reach_before & room) // 2][up_to(10, step.reach & room) // 2])
    tick(sheet, &M.mobility[4 + clamp(our_change // 2, -4, 4)][4 + clamp(their_change // 2, -4, 4)])
    tick(sheet, &M.files[step.kind][files][ahead & theirs != 0])
    position = &step.after
    tick(sheet, &M.surroundings[0][content(position, us, target, -1, 1)][content(position, us, target, 1, 1)])
    tick(sheet, &M.surroundings[1][content(position, us, target, -1, 0)][content(position, us, target, 1, 0)])
    tick(sheet, &M.surroundings[2][content(position, us, target, -1, -1)][content(position, us, target, 1, -1)])
    tick(sheet, &M.surroundings[3][content(position, us, target, 0, 1)][content(position, us, target, 0, -1)])
    tick(sheet, &M.surroundings[4][content(position, us, step.origin, 0, 1)][content(position, us, step.origin, 0, -1)])


cdef void describe_move(const Scene* scene, const Candidate* candidate, uint16_t* inputs) noexcept nogil:
    cdef const Position* position = scene.position
    cdef Sheet sheet = Sheet(<const char*>&M, inputs)
    cdef Step step
    step.move, step.us = candidate.move, position.turn
    step.origin, step.target = origin_of(step.move), target_of(step.move)
    step.kind, step.victim = kind_of(moved_piece(position, step.move)), captured_kind(position, step.move)
    if flag_of(step.move) == CASTLING:
        step.target = castled_king_square(step.origin, step.target)
    make_move(position, step.move, &step.after)
    step.reach_before, step.reach = reach_from(position, step.origin), reach_from(&step.after, step.target)
    step.theirs, step.ours = prospects_of(&step.after), threats_of(&step.after)
    the_move(&sheet, position, &step)
    the_searches(&sheet, scene, candidate, &step)
    the_guards(&sheet, position, &step)
    the_dangers(&sheet, scene, &step)
    the_threats(&sheet, scene, &step)
    the_line(&sheet, &step)
    the_kings(&sheet, position, &step)
    the_thread(&sheet, scene, &step)
    the_past(&sheet, scene, candidate, &step)
    the_placement(&sheet, scene, &step)
