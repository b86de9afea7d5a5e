"""The documented calls of PyPI's `stockfish` package, with python-chess as the judge."""

import chess
import pytest
from stockfish import Stockfish

from tests.processes import ZERMELO
from tests.uci.client import played

pytestmark = pytest.mark.filterwarnings("ignore:Note that even though")

MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
QUEEN_HANGS = "rnb1kbnr/pppp1ppp/8/4p1q1/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3"


@pytest.fixture(scope="module")
def process():
    wrapper = Stockfish(ZERMELO)
    yield wrapper
    wrapper.send_quit_command()


@pytest.fixture
def wrapper(process):
    process.make_moves_from_start()
    process.reset_engine_parameters()
    process.send_ucinewgame_command()
    process.set_depth(6)
    return process


def test_the_first_line_names_zermelo_and_a_version_that_old_releases_of_the_package_can_read(zermelo, wrapper):
    name, version, *_ = zermelo.greeting.split()
    assert (name, int(version.split(".")[0])) == ("Zermelo", wrapper.get_stockfish_major_version())
    assert "stockfish" not in " ".join([zermelo.greeting, *zermelo.ask("uci")]).lower()


def test_a_fen_may_lack_its_keyword_as_old_releases_send_it(zermelo):
    zermelo.send(f"position {MATE_IN_ONE}", "go depth 2")
    assert zermelo.answer(chess.Board(MATE_IN_ONE)).move == "a1a8"


def test_the_board_and_its_moves(wrapper):
    moves = "e2e4 g8f6 e4e5 d7d5"
    wrapper.make_moves_from_start(moves.split())
    board = played(moves)
    assert wrapper.get_fen_position() == board.fen()
    seen = {square: wrapper.get_what_is_on_square(chess.square_name(square)) for square in chess.SQUARES}
    pieces = {square: chess.Piece.from_symbol(piece.value) for square, piece in seen.items() if piece}
    assert pieces == board.piece_map()
    assert wrapper.get_board_visual(False).splitlines()[1] == "| R | N | B | K | Q | B | N | R | 1"
    assert set(wrapper.get_perft(1)[1]) == {move.uci() for move in board.legal_moves}
    captures = [wrapper.will_move_be_a_capture(move).value for move in ("e5d6", "e5f6", "e5e6")]
    assert captures == ["en passant", "direct capture", "no capture"]
    wrapper.flip()
    assert wrapper.get_fen_position() == board.mirror().fen()


def test_an_illegal_move_raises_and_keeps_the_position(wrapper):
    assert not wrapper.is_move_legal("e2e5")
    with pytest.raises(ValueError, match="Incorrect move sequence"):
        wrapper.make_moves_from_current_position(["e2e4", "e7e5", "e1e3"])
    assert wrapper.get_fen_position() == chess.STARTING_FEN
    assert wrapper.get_best_move()


def test_no_call_hangs_on_an_impossible_position(wrapper):
    king_can_be_taken = "4k3/4R3/8/8/8/8/8/4K3 w - - 0 1"
    assert wrapper.is_fen_valid(MATE_IN_ONE) and not wrapper.is_fen_valid(king_can_be_taken)
    wrapper.set_fen_position(king_can_be_taken)
    assert wrapper.get_best_move() is None
    assert wrapper.get_what_is_on_square("e7") is None
    assert wrapper.get_perft(1) == (0, {})
    with pytest.raises(RuntimeError):
        wrapper.get_static_eval()


@pytest.mark.parametrize("board", [chess.Board(MATE_IN_ONE), chess.Board(MATE_IN_ONE).mirror()], ids=["white", "black"])
def test_moves_and_scores(wrapper, board):
    wrapper.set_fen_position(board.fen())
    mate = next(move.uci() for move in board.legal_moves if board.san(move).endswith("#"))
    assert wrapper.get_best_move() == wrapper.get_best_move(1000, 1000) == wrapper.get_best_move_time(20) == mate
    assert wrapper.get_evaluation() == {"type": "mate", "value": 1}
    assert wrapper.get_wdl_stats() == [1000, 0, 0]
    assert wrapper.get_static_eval() > 0
    wrapper.make_moves_from_current_position([mate])
    assert (wrapper.get_best_move(), wrapper.get_static_eval(), wrapper.get_top_moves()) == (None, None, [])
    assert wrapper.get_evaluation() == {"type": "mate", "value": 0}


@pytest.mark.parametrize("nodes", [0, 3000])
@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("parameters", [{}, {"Threads": 2}, {"Skill Level": 0}, {"UCI_Elo": 3190}], ids=str)
def test_top_moves_are_at_full_strength_and_each_comes_once(wrapper, parameters, count, nodes):
    wrapper.update_engine_parameters(parameters)
    wrapper.set_fen_position(QUEEN_HANGS)
    top = wrapper.get_top_moves(count, verbose=True, num_nodes=nodes)
    assert len({line["Move"] for line in top}) == len(top) == count
    assert top[0]["Move"] == "f3g5" and top[0]["Centipawn"] > 300


def test_a_weak_setting_varies_the_move_but_not_the_evaluation(wrapper):
    strong = wrapper.get_evaluation()
    wrapper.set_skill_level(0)
    wrapper.send_ucinewgame_command()
    assert wrapper.get_evaluation() == strong
    assert len({wrapper.get_best_move() for _ in range(10)}) > 1


@pytest.mark.parametrize("kind", ["depth", "nodes", "movetime", "perft"])
def test_the_benchmark_takes_its_parameters(wrapper, tmp_path, kind):
    fens = tmp_path / "my positions.fen"
    fens.write_text(f"{QUEEN_HANGS}\n\n{MATE_IN_ONE}\n")
    said = wrapper.benchmark(Stockfish.BenchmarkParameters(1, 1, 2, str(fens), kind, "classical"))
    assert int(said.partition(":")[2]) > 0


def test_bench_counts_the_positions_of_a_file_or_names_its_bad_line(zermelo, tmp_path):
    fens = tmp_path / "positions.fen"
    fens.write_text(f"{QUEEN_HANGS}\n{MATE_IN_ONE}\n")
    zermelo.send(f"bench 1 1 1 {fens} perft")
    moves = sum(chess.Board(fen).legal_moves.count() for fen in (QUEEN_HANGS, MATE_IN_ONE))
    assert zermelo.until(" nps")[-1].startswith(f"{moves} nodes ")
    fens.write_text(f"{QUEEN_HANGS}\nhello\n")
    for arguments, cause in [(f"1 1 1 {fens}", "line 2"), ("0", "Hash"), ("1 1 x", "write bench")]:
        zermelo.send(f"bench {arguments}")
        assert cause in zermelo.until("Nodes/second")[0]
