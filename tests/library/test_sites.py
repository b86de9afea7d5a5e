import json
import time
from types import SimpleNamespace

import pytest
import urllib3.util.retry

from engine.errors import InputError
from tests.library.stand_in import StandIn
from zermelo.cli.main import invoke
from zermelo.library import sites
from zermelo.library.sites import import_from_site

each_site = pytest.mark.parametrize("site", ["lichess", "chess-com"])
DAYS = ["2023-11-05", "2023-12-01", "2023-12-01", "2024-01-09", "2024-01-20", "2024-02-02", "2024-02-03"]


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with StandIn() as server:
        for variable in ("ZERMELO_LICHESS_URL", "ZERMELO_CHESS_COM_URL"):
            monkeypatch.setenv(variable, server.address + "/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        server.waits = []
        monkeypatch.setattr(urllib3.util.retry, "time", SimpleNamespace(sleep=server.waits.append, time=time.time))
        for day in DAYS:
            server.play(day)
        yield server
        server.shutdown()


def stored(library):
    return sorted(library.game(game_id).headers["Site"] for game_id in library.ids())


def served(server):
    return [game["id"] for game in server.games]


@each_site
def test_the_command_fetches_only_what_is_new(site, server, capsys):
    def run():
        assert invoke(["import", f"--{site}", "ANNA", "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    assert run() == {"added": 7, "known": 0, "skipped": 0}
    server.games_sent = 0
    assert (run()["added"], server.games_sent) == (0, 0)
    server.play("2024-02-20")
    server.play("2024-03-01")
    assert run()["added"] == 2
    assert server.games_sent <= 4


@each_site
def test_the_user_becomes_the_player_and_a_variant_is_skipped(site, server, library):
    server.play("2024-03-01", White="Carl", Black="anna")
    server.play("2024-03-02", Variant="Crazyhouse")
    server.play("2024-03-03")["pgn"] = None
    imported = import_from_site(library, site, " @Anna")
    assert [game["side"] for game in library.search(limit=2)["games"]] == ["black", "white"]
    assert [("no PGN" in each.cause, "Crazyhouse" in each.cause) for each in imported.skipped] == [(1, 0), (0, 1)]


def test_lichess_is_read_in_pages_back_to_before_its_earliest_time(server, library, monkeypatch):
    monkeypatch.setattr(sites, "LICHESS_PAGE", 3)
    for day in range(1, 6):
        server.play(f"2012-01-0{day}")
    assert import_from_site(library, "lichess", "anna").as_json() == {"added": 12, "known": 0, "skipped": 0}
    assert stored(library) == served(server)


@pytest.mark.parametrize("troubles", [[], ["cut", *[500] * 4]])
def test_a_long_game_that_ends_after_later_ones_is_not_missed(server, library, troubles):
    slow = server.play("2023-11-20", "started")
    server.troubles = troubles.copy()
    if troubles:
        with pytest.raises(InputError):
            import_from_site(library, "lichess", "anna")
    server.play("2024-05-01")
    import_from_site(library, "lichess", "anna")
    assert slow["id"] not in stored(library)
    slow["status"] = "mate"
    assert import_from_site(library, "lichess", "anna").added == 1
    assert stored(library) == served(server)


def test_a_month_that_grows_after_the_next_has_begun_is_read_again(server, library):
    import_from_site(library, "chess-com", "anna")
    server.play("2024-01-31")
    server.paths.clear()
    assert import_from_site(library, "chess-com", "anna").added == 1
    assert [path.partition("games/")[2] for path in server.paths] == ["archives", "2024/02", "2024/01"]


@each_site
@pytest.mark.parametrize("trouble", ["cut", "cut unseen", "cut between games", "hang up", 502])
def test_passing_trouble_costs_no_game(site, trouble, server, library):
    server.troubles = [trouble, None, trouble] if site == "chess-com" else [trouble] * 2
    assert import_from_site(library, site, "anna").as_json() == {"added": 7, "known": 0, "skipped": 0}
    assert stored(library) == served(server)


@pytest.mark.parametrize(("site", "start"), [("lichess", ["cut"]), ("chess-com", [None, None])])
def test_a_lasting_cut_keeps_what_came_and_the_next_import_gets_the_rest(site, start, server, capsys):
    server.troubles = [*start, *["cut at once"] * 3]
    assert invoke(["import", f"--{site}", "anna"]) == 2
    printed, errors = capsys.readouterr()
    assert "2 games added" in printed
    assert "was cut; import again" in errors
    server.play("2024-02-04")
    assert invoke(["import", f"--{site}", "anna", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["added"] == 6


@each_site
@pytest.mark.parametrize(("trouble", "seconds"), [(429, 60), ("wait 7", 7)])
def test_too_many_requests_are_waited_out(site, trouble, seconds, server, library):
    server.troubles = [trouble]
    assert import_from_site(library, site, "anna").added == 7
    assert server.waits == [seconds]


@each_site
@pytest.mark.parametrize(
    ("user", "troubles", "message"),
    [
        ("nobody", [], "has no user 'nobody'"),
        ("anna/../x", [], "is not a user name"),
        ("", [], "is not a user name"),
        ("anna", [429] * 4, "too many requests"),
        ("anna", [403], "status 403"),
        ("anna", ["hang up"] * 4, "cannot reach"),
        *(("anna", [body], "is not what the API") for body in (b"<html>Sign in", b"[1]", b'{"archives": 3}', b"\xff")),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(site, user, troubles, message, server, library):
    server.troubles = troubles.copy()
    with pytest.raises(InputError, match=message):
        import_from_site(library, site, user)
    assert library.ids() == []
    assert import_from_site(library, site, "anna").added == 7


def test_a_missing_month_is_named_and_asked_for_again(server, library):
    server.troubles = [None, None, None, 404]
    imported = import_from_site(library, "chess-com", "anna")
    assert (imported.added, "2023/12" in str(imported.skipped[0])) == (5, True)
    assert import_from_site(library, "chess-com", "anna").added == 2


@each_site
def test_a_deleted_game_stays_deleted_until_all_are(site, server, library):
    import_from_site(library, site, "anna")
    library.delete(library.ids()[-1:])
    server.play("2024-02-20")
    assert import_from_site(library, site, "anna").added == 1
    library.delete(library.ids())
    assert import_from_site(library, site, "anna").added == 8
