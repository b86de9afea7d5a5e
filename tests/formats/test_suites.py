import chess
import pytest

from zermelo.formats.epd.perft import read_perft_suite
from zermelo.formats.epd.tactics import read_problems
from zermelo.formats.openings import read_openings

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"
BACK_RANK = "6k1/5ppp/8/8/8/8/8/R3K3 w - -"


def ucis(moves):
    return " ".join(move.uci() for move in moves)


@pytest.mark.parametrize(
    "text",
    [
        f"{START} 0 1 ;D1 20 ;D3 8902",
        f"{START};d3 8,902;d1 20;",
        f"{START}  0 1; D1 20; D3 8902\0",
        f"{START} D1 20 D3 8902",
        f"Perft results\n\n# start\n{START}\t;D1\t20\t;D3\t8902 # checked",
        f"# blocks\nid first\nepd {START}\nperft 1 20\n\nPERFT 3 8902 # checked\n",
    ],
)
def test_perft_counts_are_read_in_every_form(saved, text):
    (case,) = read_perft_suite(saved(text))
    assert (case.board.epd(), case.counts) == (START, {1: 20, 3: 8902})


@pytest.mark.parametrize(
    ("bad", "line", "cause"),
    [
        (f"{START} ;D1 twenty", 2, "not a depth and a whole number"),
        (f"{START} ;D5 4.87E+06", 2, "not a depth and a whole number"),
        (f"{START} ;D1 20 ;D1 21", 2, "depth 1 has two counts"),
        (f"{START}", 2, "no perft counts"),
        (f"epd {START}\nperft 1 20\nperft 2", 4, "not a depth and a whole number"),
        ("epd 8/8/8/8/8/8/8/K7 w - -\nperft 1 3", 2, "cannot arise in play"),
        ("rnbqkbnr/pppppppp/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - ;D1 20", 2, "8 ranks, not 7"),
        ("rnbqkbnr/pppppppp/8", 2, "8 ranks, not 3"),
    ],
)
def test_a_bad_perft_record_is_named_and_the_rest_are_read(saved, bad, line, cause):
    before, skipped, after = read_perft_suite(saved(f"{START} ;D1 20\n{bad}\n{START} ;D2 400"))
    assert (before.counts, after.counts, skipped.place.line) == ({1: 20}, {2: 400}, line)
    assert cause in skipped.cause


@pytest.mark.parametrize(
    ("operations", "best", "avoid", "mate"),
    [
        ('bm e4; id "a; b";', "e2e4", "", None),
        ('0 1 bm e4 Nf3!; id "a; b"', "e2e4 g1f3", "", None),
        ('- BM e2-e4, nf3 ; ID "a; b";', "e2e4 g1f3", "", None),
        ('am f3 g4; bm 1.e4; id "a; b"; c0 "Smith=2400, draw";', "e2e4", "f2f3 g2g4", None),
        ('bm e4 c3 am f3 dm 3 id "a; b"', "e2e4 c2c3", "f2f3", 3),
        ('id "a; b" bm c3 c0 "I am here"', "c2c3", "", None),
        ('c0 I am here; bm e4 dm 3; id "a; b";', "e2e4", "", 3),
        ('bm #3; id "a; b";', "", "", 3),
        ('bm #-2; id "a; b";', "", "", -2),
        ('; dm 3; bm e4; id "a; b"; # a remark', "e2e4", "", 3),
    ],
)
def test_epd_solutions_are_read_in_every_form(saved, operations, best, avoid, mate):
    (problem,) = read_problems(saved(f"A title\n{START} {operations}"))
    assert (ucis(problem.best), ucis(problem.avoid), problem.mate, problem.name) == (best, avoid, mate, "a; b")


def test_a_mating_move_is_not_a_mate_distance(saved):
    (problem,) = read_problems(saved(f"{BACK_RANK} bm Ra8#;"))
    assert (ucis(problem.best), problem.mate) == ("a1a8", None)


def test_a_mate_needs_no_semicolons(saved):
    (problem,) = read_problems(saved(f"{BACK_RANK} id WAC.1 bm Ra8# dm 1"))
    assert (ucis(problem.best), problem.mate, problem.name) == ("a1a8", 1, "WAC.1")


def test_a_title_that_looks_like_a_tables_header_is_passed_over(saved):
    (case,) = read_perft_suite(saved(f"FEN; counts\n{START} ;D1 20"))
    assert case.counts == {1: 20}


def test_points_are_read_from_the_first_comment(saved):
    (problem,) = read_problems(saved('7k/P7/8/8/8/8/8/K7 w - - c0 "a8=Q+=10, a8=R+=7, Kb2=1";'))
    assert {move.uci(): worth for move, worth in problem.points.items()} == {"a7a8q": 10, "a7a8r": 7, "a1b2": 1}
    assert ucis(problem.best) == "a7a8q"


@pytest.mark.parametrize(
    ("operations", "cause"),
    [
        ("bm Sf3;", "'Sf3' is not a move"),
        ("bm e5;", "in bm, e5 is illegal"),
        ('id "x";', "has no solution"),
        pytest.param("bm e4;" + " " * 20_000 + "id x;", "longer than 20,000 characters", id="long"),
        ("dm soon;", "not a number of moves"),
        ("bm e4; am e4;", "both as bm and as am"),
    ],
)
def test_a_bad_problem_is_named_and_the_rest_are_read(saved, operations, cause):
    skipped, problem = read_problems(saved(f"{START} {operations}\n{START} bm d4;"))
    assert (skipped.place.line, ucis(problem.best)) == (1, "d2d4")
    assert cause in skipped.cause


@pytest.mark.parametrize(
    "text",
    [
        "PuzzleId,FEN,Moves,Rating\n00001,{fen},{moves},600",
        "00001,{fen},{moves},600",
        'Puzzles\n\n"PuzzleId";"FEN";"Moves"\n"00001";"{fen}";"{moves}"\n;;\n',
        "moves\tRating\tfen\tPuzzle Id\n{moves}\t600\t{fen}\t00001",
        "\tPuzzleId\tFEN\tMoves\n0\t00001\t{fen}\t{moves}",
    ],
)
def test_a_lichess_puzzle_starts_after_the_opponents_move(saved, text):
    (problem,) = read_problems(saved(text.format(fen=f"{START} 0 1", moves="f2f3 e7e5 g2g4 d8h4")))
    assert (problem.name, ucis(problem.board.move_stack), ucis(problem.line)) == ("00001", "f2f3", "e7e5 g2g4 d8h4")


def test_a_pgn_puzzle_asks_for_its_first_move(saved):
    (problem,) = read_problems(saved(f'[FEN "{BACK_RANK} 1 0"]\n[Termination "mate in 1"]\n1. Ra8# *'))
    assert (ucis(problem.best), problem.mate) == ("a1a8", 1)


def test_openings_come_from_epd_and_from_pgn(saved):
    board = chess.Board()
    board.push_san("e4")
    (from_epd,) = read_openings(saved(f"{board.epd()} hmvc 0; fmvn 1;"))
    (from_pgn,) = read_openings(saved("1. e4 (1. d4) *"))
    assert from_epd.board == from_pgn.board == board
    assert from_pgn.board.move_stack == board.move_stack


def test_an_opening_that_cannot_be_played_on_is_skipped(saved):
    mated, passed, _ = read_openings(saved("1. f3 e5 2. g4 Qh4# 0-1\n\n1. e4 -- *\n\n1. e4 *"))
    assert "already over (checkmate)" in mated.cause
    assert "null move" in passed.cause


@pytest.mark.parametrize(
    ("written", "name"),
    [
        (r'"C:\tests\"', "C:\\tests\\"),
        (r'"\\server\"', "\\\\server\\"),
        (r'"a; b\"', "a; b\\"),
        (r'"C:\\tests\\"', "C:\\tests\\"),
        (r'"say \"no\"; or not"', 'say "no"; or not'),
        ("bare\\", "bare\\"),
    ],
)
@pytest.mark.parametrize("rest", ["bm e4;", 'bm e4; c0 "x";', 'c0 "x\\"; bm e4; c1 "";'])
def test_an_operand_may_end_in_a_backslash(saved, written, name, rest):
    (problem,) = read_problems(saved(f"{START} id {written}; {rest}"))
    assert (problem.name, problem.best) == (name, (chess.Move.from_uci("e2e4"),))
