import json

from zermelo.cli.main import invoke

A_KNIGHT_UP, MOVES = "4k3/pppp4/8/8/8/8/PPPP4/1N2K3 w - - 0 1", "1. Kf1 Kf8 2. Kg1 Kg8 3. Kh1 Kh8 4. Kh2 Kh7"


def game(result, rating):
    return f'[FEN "{A_KNIGHT_UP}"]\n[WhiteElo "{rating}"]\n[BlackElo "2500"]\n\n{MOVES} {result}\n\n'


def test_the_curve_is_fitted_to_the_finished_games_of_strong_players(tmp_path, capsys):
    games, out = tmp_path / "games.pgn", tmp_path / "curve.json"
    games.write_text(game("1-0", 2300) * 75 + game("0-1", 2300) * 25 + game("*", 2300) + game("0-1", "?") * 50)
    assert invoke(["train", "curve", str(games), "--nodes", "50", "--out", str(out), "--json"]) == 0
    curve = json.loads(capsys.readouterr().out)
    assert json.loads(out.read_text()) == {"version": 1, **curve}
    assert (curve["games"], curve["positions"]) == (100, 100)
    assert invoke(["train", "curve", str(games), "--least-rating", "2400"]) == 2
    assert "too few" in capsys.readouterr().err
