import json

import chess
import chess.pgn
import pytest
from chess.engine import Mate

from tests.display.games import board_after
from tests.terminal import Terminal
from zermelo.cli.main import invoke

SCHOLARS_THREAT = "e4 e5 Bc4 Nc6 Qh5"


@pytest.fixture
def analyse(capsys):
    def run(*arguments):
        assert invoke(["analyse", "--depth", "5", *arguments]) == 0
        output = capsys.readouterr().out
        return json.loads(output) if "--json" in arguments else output

    return run


def test_lines_are_distinct_legal_and_best_first_for_the_side_to_move(analyse):
    lines = analyse("e4", "--multipv", "4", "--json")["lines"]
    assert len({line["san"][0] for line in lines}) == 4
    assert [line["win_chance"] for line in lines] == sorted(line["win_chance"] for line in lines)
    for line in lines:
        assert [move.uci() for move in board_after(" ".join(["e4", *line["san"]])).move_stack[1:]] == line["uci"]


def test_scores_are_from_whites_side(analyse):
    (line,) = analyse("f3", "e5", "g4", "--json")["lines"]
    assert (line["san"], line["score"], line["win_chance"]) == (["Qh4#"], {"cp": None, "mate": -1}, 0)
    assert "2... Qh4#" in analyse("f3 e5 g4")


def test_there_are_no_more_lines_than_moves(analyse):
    assert len(analyse("e4 f5 Qh5+", "--multipv", "5", "--json")["lines"]) == 1


@pytest.mark.parametrize(
    ("position", "words"), [("f3 e5 g4 Qh4#", "Black has won"), ("7k/5Q2/6K1/8/8/8/8/8 b", "Stalemate")]
)
def test_a_finished_game_is_named_and_has_no_lines(analyse, position, words):
    assert words in analyse(position, "--explain")
    assert analyse(position, "--explain", "--json")["lines"] == []


def test_the_threat_is_what_the_opponent_would_do_with_a_free_move(analyse):
    assert analyse(SCHOLARS_THREAT, "--explain", "--json")["explanation"]["threat"]["san"] == ["Qxf7#"]
    assert "White threatens mate: 4. Qxf7#" in analyse(SCHOLARS_THREAT, "--explain")
    assert "Black has no direct threat" in analyse("--explain")
    assert "Black is in check" in analyse("e4 f5 Qh5+", "--explain")


def test_the_terms_add_up_to_their_score(analyse):
    explanation = analyse("e4 d5 exd5 Nf6 Nc3", "--explain", "--json")["explanation"]
    leads = {term["name"]: term["white"] - term["black"] for term in explanation["terms"]}
    assert leads["material"] > 0
    assert sum(leads.values()) == pytest.approx(explanation["terms_score"], abs=2 * len(leads))


def test_every_piece_but_the_kings_has_a_worth_even_if_it_is_pinned(analyse):
    position = "e4 e5 Nf3 d6 Bb5+ Nc6"
    worths = {
        piece["square"]: piece["worth"] for piece in analyse(position, "--explain", "--json")["explanation"]["pieces"]
    }
    board = board_after(position)
    assert set(worths) == set(map(chess.square_name, chess.SquareSet(board.occupied & ~board.kings)))
    assert worths["d1"] > worths["a2"]
    assert worths["d8"] > worths["a7"]
    assert worths["c6"] > 0


def test_searchmoves_gives_a_line_for_each_move_named(analyse):
    lines = analyse("e4", "--searchmoves", "a6,h7h5", "--searchmoves", "nf6 a6", "--json")["lines"]
    assert sorted(line["san"][0] for line in lines) == ["Nf6", "a6", "h5"]
    (line,) = analyse("f3 e5 g4", "--searchmoves", "a6 h6", "--multipv", "1", "--json")["lines"]
    assert line["san"][0] in ("a6", "h6")


def saved_game(analyse, path, *arguments):
    result = analyse(*arguments, "--pgn", str(path), "--json")
    with path.open(encoding="utf-8") as file:
        game = chess.pgn.read_game(file)
    assert not game.errors
    return result["lines"], game


@pytest.mark.parametrize("position", ["e4 c5", "bqnb1rkr/pppppppp/8/8/8/8/PPPPPPPP/BQNB1RKR w HFhf - 0 1 g3 g6"])
def test_pgn_has_the_moves_so_far_and_then_each_line_with_its_score(analyse, tmp_path, position):
    lines, game = saved_game(analyse, tmp_path / "out.pgn", position, "--multipv", "3")
    variations = game.next().next().variations
    assert [[node.move.uci(), *map(str, node.mainline_moves())] for node in variations] == [
        line["uci"] for line in lines
    ]
    assert [node.eval().white().score() for node in variations] == [line["score"]["cp"] for line in lines]
    assert (variations[0].eval_depth(), game.headers["Result"]) == (5, "*")


@pytest.mark.parametrize(
    ("position", "before", "after"),
    [
        ("7k/8/8/8/8/8/R7/1R2K3 w", 2, Mate(1)),
        ("1r2k3/r7/8/8/8/8/8/7K b", -2, Mate(-1)),
        ("7k/R7/8/8/8/8/8/1R2K3 b", 1, Mate(1)),
        ("f3 e5 g4", -1, None),
    ],
)
def test_a_mate_in_the_pgn_is_counted_from_after_the_move(analyse, tmp_path, position, before, after):
    (line,), game = saved_game(analyse, tmp_path / "out.pgn", position, "--depth", "8")
    score = list(game.mainline())[-len(line["uci"])].eval()
    assert (line["score"]["mate"], score and score.white()) == (before, after)


def test_an_infinite_search_outlasts_a_mate_and_ctrl_c_keeps_its_lines(tmp_path):
    with Terminal(["analyse", "f3 e5 g4", "--infinite", "--pgn", "out.pgn"], tmp_path) as terminal:
        terminal.wait_until(lambda: "Qh4#" in terminal.text)
        assert not (tmp_path / "out.pgn").exists()
        terminal.type("\x03")
        assert terminal.exit_status() == 0
    assert "2. g4 Qh4#" in (tmp_path / "out.pgn").read_text()


@pytest.mark.parametrize(
    "arguments",
    [
        ["e4 e4"],
        ["8/8/8/8/8/8/8/8 w - - 0 1"],
        ["--multipv", "0"],
        ["--option", "MultiPV=2"],
        ["--searchmoves", "e5"],
        ["--searchmoves", ","],
        ["--infinite", "--depth", "3"],
        ["--pgn", "no/such/folder.pgn"],
    ],
)
def test_bad_input_gets_one_line(capsys, arguments):
    assert invoke(["analyse", *arguments]) == 2
    output, errors = capsys.readouterr()
    assert (output, errors.count("\n")) == ("", 1)


def test_a_terminal_shows_lines_live_and_keeps_them_after_ctrl_c(tmp_path):
    with Terminal(["analyse", "--time", "1000", "--multipv", "2"], tmp_path) as terminal:
        terminal.wait_until(lambda: terminal.text.count("%") == 2)
        terminal.type("\x03")
        assert terminal.exit_status() == 0
        assert terminal.text.count("%") == 2


def test_elo_shows_what_people_would_play_and_what_it_costs(analyse):
    human = analyse(SCHOLARS_THREAT, "--elo", "800", "--json")["human"]
    moves = {move["san"]: move for move in human["moves"]}
    chances = [move["chance"] for move in human["moves"]]
    assert human["elo"] == 800 and chances == sorted(chances, reverse=True) and 0.7 < sum(chances) <= 1
    assert moves["Nf6"]["score"]["mate"] == 1 and moves["Nf6"]["line"] == ["Nf6", "Qxf7#"]
    assert moves["Nf6"]["cost"] > 40 and min(move["cost"] for move in moves.values()) == 0
    assert "3... Nf6?? 4. Qxf7#" in analyse(SCHOLARS_THREAT, "--elo", "800")


def test_elo_has_nothing_to_show_after_mate(analyse):
    assert analyse("f3 e5 g4 Qh4", "--elo", "800", "--json")["human"]["moves"] == []


def for_both_colours(fen):
    return pytest.mark.parametrize("board", [chess.Board(fen), chess.Board(fen).mirror()], ids=["white", "black"])


def own(board, moves):
    """White's moves in SAN, as the side to move plays them."""
    return moves if board.turn == chess.WHITE else moves.translate(str.maketrans("12345678", "87654321"))


@for_both_colours("k7/8/2K5/8/8/8/8/7R w - - 0 1")
def test_what_holds_only_among_the_searched_moves_says_so(analyse, tmp_path, board):
    fen, quiet, one_key = board.fen(), own(board, "Kd5, Kc5"), own(board, "Kb6, Kd5")
    whole = analyse(fen, "--mate", "2")
    assert "Mate in 2, with 2 keys" in whole and "among" not in whole
    assert analyse(fen, "--mate", "2", "--json")["searchmoves"] is None
    assert f"There is no mate in 2 among these moves ({quiet})." in analyse(fen, "--mate", "2", "--searchmoves", quiet)
    assert f"among these moves ({one_key}), with 1 key" in analyse(fen, "--mate", "2", "--searchmoves", one_key)
    ended_early = analyse(fen, "--mate", "3", "--nodes", "1", "--searchmoves", quiet)
    assert f"may have been missed among these moves ({quiet})." in ended_early
    assert f"Line among these moves ({quiet})" in analyse(fen, "--searchmoves", quiet)
    result = analyse(fen, "--mate", "2", "--searchmoves", quiet, "--json", "--pgn", str(tmp_path / "out.pgn"))
    assert result["searchmoves"] == quiet.split(", ")
    assert result["mate"] == {"moves": None, "keys": [], "complete": True, "checked": 2}
    assert f"among these moves: {quiet}." in (tmp_path / "out.pgn").read_text()


@for_both_colours("k7/8/2K5/8/8/8/8/7R w - - 0 1")
def test_every_key_is_listed_with_a_score_from_whites_side(analyse, board):
    result = analyse(board.fen(), "--mate", "2", "--json")
    assert set(result["mate"]["keys"]) == set(own(board, "Kb6 Kc7").split())
    assert [line["score"]["mate"] for line in result["lines"]] == [2 if board.turn == chess.WHITE else -2] * 2


@for_both_colours("4k3/pppp4/8/8/8/1q6/PPPP4/4K2R w - - 0 1")
def test_the_cost_of_a_move_is_beside_the_best_of_all_moves_not_of_the_searched_ones(analyse, board):
    moves = analyse(board.fen(), "--elo", "800", "--searchmoves", own(board, "Kf2"), "--json")["human"]["moves"]
    best = min(moves, key=lambda move: move["cost"])
    assert "xb" in best["san"] and (best["score"]["cp"] > 0) == board.turn
    assert own(board, "Kf2") not in [move["san"] for move in moves]


@for_both_colours("1r4k1/5ppp/8/3q4/8/8/5PPP/N5K1 w - - 0 1")
def test_an_explanation_has_the_right_signs_for_the_side_that_is_behind(analyse, board):
    explanation = analyse(board.fen(), "--explain", "--json")["explanation"]
    scores = [explanation["terms_score"], explanation["network_score"], explanation["threat"]["score"]["mate"]]
    assert [score < 0 for score in scores] == [board.turn] * 3
    assert all(piece["worth"] > 0 for piece in explanation["pieces"] if piece["piece"] in "Qq")
    assert f"{'Black' if board.turn else 'White'} threatens mate" in analyse(board.fen(), "--explain")
