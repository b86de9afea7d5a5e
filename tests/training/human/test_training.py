import gzip
import json
import random

import chess
import numpy as np
import pytest
from chess.engine import Limit

import zermelo
from engine._eval import Evaluator
from engine.board import Board
from engine.eval.nnue.loading import load_network, usable_kernel
from engine.human._model import Model
from engine.human.file import ModelFile, Widths, read_model
from engine.human.repertoire import with_repertoire
from zermelo.cli.main import invoke
from zermelo.formats.pgn._san import play_words
from zermelo.formats.records import Skipped
from zermelo.training.human import learner as learner_module
from zermelo.training.human.dataset import Dataset
from zermelo.training.human.games import read_rated_games
from zermelo.training.human.learner import Learner
from zermelo.training.human.openings import count_openings
from zermelo.training.human.trainer import Plan, Training

TAGS = '[WhiteElo "1000"]\n[BlackElo "2000"]\n'
NETWORK = load_network("", usable_kernel(print))


def random_board(rng, plies):
    board = chess.Board()
    while board.ply() < plies and not board.is_game_over():
        board.push(rng.choice(list(board.legal_moves)))
    return board


def written(path, games):
    path.write_text("\n\n".join(games))
    return path


def random_games(path, count, plies):
    rng = random.Random(3)
    lines = (chess.Board().variation_san(random_board(rng, plies).move_stack) for _ in range(count))
    return list(read_rated_games(written(path, [f"{TAGS}\n{line} *" for line in lines])))


def texts(game):
    return [Board(game.fen, game.chess960).move_text(move) for move in game.moves]


def test_the_quick_reader_of_san_agrees_with_python_chess():
    rng = random.Random(1)
    for _ in range(6):
        moves, board = random_board(rng, 250).move_stack, chess.Board()
        played = play_words(Board(), [board.san_and_push(move) for move in moves])
        assert [Board().move_text(move) for move in played] == [move.uci() for move in moves]


@pytest.mark.parametrize("words", ["e5", "Sf3", "e4 d5 d5", "d4 a6 Nf3 a5 Nd2", "O-O"])
def test_the_quick_reader_leaves_all_else_alone(words):
    assert play_words(Board(), words.split()) is None


def test_games_are_read_however_they_are_written_and_the_unrated_are_named(tmp_path):
    games = [
        f'{TAGS}[TimeControl "600+5"]\n\n1. e4 $2 e5 {{fine}} 2. Nf3 1-0',
        f'{TAGS}[TimeControl "60+0"]\n\n1. e2-e4 e5 (1... c5) 2. nf3 -- 3. d4 1-0',
        f'{TAGS}[FEN "r3k3/8/8/8/8/8/8/4K3 b q - 0 9"]\n\n9... O-O-O *',
        '[WhiteElo "?"]\n[BlackElo "1500"]\n\n1. e4 *',
        '[WhiteElo "1500"]\n\n1. e4 *',
        f"{TAGS}\n1. e5 *",
    ]
    plain, loose, from_fen, *skipped = read_rated_games(written(tmp_path / "games.pgn", games))
    assert texts(plain) == texts(loose) == ["e2e4", "e7e5", "g1f3"]
    assert (plain.speed, loose.speed, from_fen.speed) == ("rapid", "bullet", "unknown")
    assert (texts(from_fen), from_fen.rating_at(0), plain.rating_at(0)) == (["e8c8"], 2000, 1000)
    assert all(isinstance(game, Skipped) for game in skipped)
    for game, cause in zip(skipped, ["WhiteElo is '?'", "no BlackElo", "e5"], strict=True):
        assert cause in game.cause


def test_a_fault_beside_the_main_line_gets_a_warning(tmp_path, caplog):
    (game,) = read_rated_games(written(tmp_path / "games.pgn", [f"{TAGS}\n1. e4 e5 (1... c5)) 2. Nf3 *"]))
    assert texts(game) == ["e2e4", "e7e5", "g1f3"] and "games.pgn, line 4" in caplog.text


def test_whole_games_are_held_out_and_other_scales_end_early(tmp_path):
    games = random_games(tmp_path / "games.pgn", 120, 12)
    dataset, rng = Dataset([games[:80], games[80:]], Evaluator(NETWORK)), np.random.default_rng(0)
    order, test = dataset.training_order(None, 1, rng) // 12, dataset.test_positions(1000, rng) // 12
    held = {number for number, game in enumerate(games) if game.held_out}
    assert set(order) == set(range(120)) - held and len(order) == 12 * len(set(order))
    assert set(test) == {number for number in held if number < 80} != set()
    assert max(order[-200:]) < 80 and max(dataset.training_order(500, 1, rng)) < 80 * 12


def test_the_gradient_agrees_with_finite_differences(tmp_path, monkeypatch):
    monkeypatch.setattr(learner_module, "SMALLEST_ERROR", 0)
    dataset = Dataset([random_games(tmp_path / "games.pgn", 1, 30)], Evaluator(NETWORK))
    learner = Learner(Widths(64, 64, 64), 0, np.random.default_rng(0))
    (batch,) = dataset.batches(np.arange(30))
    learner.run(batch, np.random.default_rng(0))
    for name, weights in learner.weights.items():
        norm = np.linalg.norm(learner.gradients[name])
        delta, losses = 0.002 * learner.gradients[name] / norm, []
        for times in (1, -2):
            weights += times * delta
            losses.append(learner.run(batch)[0].log_loss)
        weights += delta
        assert (losses[0] - losses[1]) / 0.004 == pytest.approx(norm, rel=0.05, abs=0.01), name


def test_the_engine_computes_what_the_trainer_does(tmp_path):
    (game,) = random_games(tmp_path / "games.pgn", 1, 60)
    learner = Learner(Widths(128, 64, 192), 0, np.random.default_rng(0))
    learner.weights["output"] *= 5
    model = Model(ModelFile(learner.widths, (1, 4000), "", learner.quantised()), NETWORK)
    (batch,) = Dataset([[game]], Evaluator(NETWORK)).batches(np.arange(len(game.moves)))
    found = []
    for ply in range(len(game.moves)):
        board = game.board_at(ply)
        found += map(model.chances(board, game.rating_at(ply)).get, board.legal_moves())
    assert found == pytest.approx(learner.run(batch)[1].tolist(), rel=0.08)


def test_the_repertoire_counts_by_rating_and_across_transpositions_but_no_held_out_game(tmp_path):
    lines = {1000: "1. e4 e6 2. d4 d5", 2200: "1. d4 e6 2. e4 c5"}
    pgn = [f'[WhiteElo "{elo}"]\n[BlackElo "{elo}"]\n\n{line} *' for elo, line in lines.items()] * 36
    games = list(read_rated_games(written(tmp_path / "games.pgn", pgn)))
    held_out = [game for game in random_games(tmp_path / "more.pgn", 60, 2) if game.held_out]
    repertoire, board = count_openings(games), games[0].board_at(3)
    assert held_out and count_openings(games + held_out) == repertoire
    prior = {board.parse_move(text): 0.25 for text in ("d7d5", "c7c5", "a7a6", "h7h6")}
    for rating, games_of_each in {1000: [39, 3, 3, 3], 2200: [3, 39, 3, 3], 1200: [21, 3, 3, 3], 1600: [3] * 4}.items():
        chances = with_repertoire(repertoire, board, rating, prior)
        assert list(chances.values()) == pytest.approx([count / sum(games_of_each) for count in games_of_each])
    assert with_repertoire(repertoire, games[0].board_at(4), 1000, prior) == prior


def test_a_trained_model_has_each_ratings_habits_and_a_level_plays_from_it(tmp_path, capsys):
    habits = {1000: "1. h4 a5 2. Rh3 Ra6 *", 2000: "1. a3 h6 2. Ra2 Rh7 *"}
    games = [f'[WhiteElo "{elo}"]\n[BlackElo "{elo}"]\n\n{line}' for elo, line in habits.items()] * 32
    pgn, out = written(tmp_path / "club.pgn", [*games, "1. e4 *"]), tmp_path / "club.human"
    assert invoke(["train", "human", str(pgn), "--out", str(out), "--passes", "100", "--credit", "Us", "--json"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)["skipped"] == 1 and "no WhiteElo" in printed.err
    assert (read_model(out).ratings, read_model(out).credit) == ((1000, 2000), "Us")
    firsts = [next(iter(zermelo.human_moves(chess.Board(), elo, model=out))).uci() for elo in habits]
    assert firsts == ["h2h4", "a2a3"]
    with zermelo.Engine() as engine:
        engine.configure({"HumanFile": str(out), "UCI_LimitStrength": True, "UCI_Elo": 1000})
        assert sum(engine.play(chess.Board(), Limit()).move.uci() == "h2h4" for _ in range(20)) >= 4


@pytest.mark.parametrize(("game", "cause"), [("1. e4 e5 *", "no WhiteElo"), (f"{TAGS}\n*", "no move to learn from")])
def test_games_that_teach_nothing_are_refused(tmp_path, capsys, game, cause):
    pgn, out = written(tmp_path / "games.pgn", [game]), tmp_path / "out.human"
    assert invoke(["train", "human", str(pgn), "--out", str(out)]) == 2
    assert cause in capsys.readouterr().err and not out.exists()


class StopError(Exception):
    pass


def stop(positions, accuracy):
    raise StopError


@pytest.fixture
def club(tmp_path, monkeypatch):
    """Games for three steps of training."""
    monkeypatch.setattr("zermelo.training.human.trainer.STEP_POSITIONS", 128)
    games = [f"{TAGS}\n1. {first} e5 2. Nh3 Nc6 *" for first in ("e4", "d4", "c4", "b4")] * 20
    return written(tmp_path / "club.pgn", games)


def test_a_stopped_run_goes_on_to_the_same_model(club, tmp_path, capsys):
    whole, resumed = tmp_path / "whole.human", tmp_path / "resumed.human"
    Training([[club]], whole, Plan()).run()
    with pytest.raises(StopError):
        Training([[club]], resumed, Plan()).run(stop)
    assert not resumed.exists()
    with np.load(tmp_path / "resumed.human.checkpoint") as saved:  # Nothing in it ties it to one build.
        assert set(json.loads(str(saved["depends_on"]))) == {"the games", "--positions", "--passes", "--seed"}
    assert invoke(["train", "human", str(club.rename(tmp_path / "moved.pgn")), "--out", str(resumed)]) == 0
    assert "going on after 128" in capsys.readouterr().err
    assert resumed.read_bytes() == whole.read_bytes() and not list(tmp_path.glob("*.checkpoint"))


def test_a_checkpoint_of_other_games_or_flags_or_with_a_flipped_bit_is_refused_and_kept(club, tmp_path, capsys):
    out, checkpoint = tmp_path / "club.human", tmp_path / "club.human.checkpoint"
    with pytest.raises(StopError):
        Training([[club]], out, Plan()).run(stop)
    other = written(tmp_path / "other.pgn", [club.read_text().replace('"1000"', '"1001"', 1)])
    for words, cause in [
        ([other], "the games was"),
        ([club, "--other-scale", other], "the games was"),
        ([club, "--seed", "5"], "--seed was 0 and is now 5"),
        ([club, "--passes", "2"], "--passes was 1 and is now 2"),
    ]:
        assert invoke(["train", "human", *map(str, words), "--out", str(out)]) == 2
        assert cause in capsys.readouterr().err
    damaged = bytearray(checkpoint.read_bytes())
    damaged[len(damaged) // 2] ^= 1
    checkpoint.write_bytes(damaged)
    assert invoke(["train", "human", str(club), "--out", str(out)]) == 2
    assert "not a whole checkpoint" in capsys.readouterr().err
    assert checkpoint.read_bytes() == damaged and not out.exists()


def test_a_model_that_is_trained_again_is_used_at_once(tmp_path):
    out = tmp_path / "club.human"
    for first in ("h4", "a3"):
        pgn = written(tmp_path / "club.pgn", [f"{TAGS}\n1. {first} e5 *"] * 300)
        assert invoke(["train", "human", str(pgn), "--out", str(out)]) == 0
        assert chess.Board().san(next(iter(zermelo.human_moves(chess.Board(), 1000, model=out)))) == first


def test_a_cut_archive_in_another_encoding_trains_on_the_games_before_the_cut(club, tmp_path, capsys):
    cut, out = tmp_path / "cut.pgn.gz", tmp_path / "cut.human"
    cut.write_bytes(gzip.compress(club.read_text().encode("utf-16-le"), compresslevel=0)[:5000])
    assert invoke(["train", "human", str(cut), "--encoding", "utf-16-le", "--out", str(out), "--json"]) == 1
    printed = capsys.readouterr()
    assert 0 < json.loads(printed.out)["games"] < 80 and "cut.pgn.gz" in printed.err
    assert read_model(out).ratings == (1000, 2000)
