"""Which of a search's reports reach the client."""

from engine.searcher import PvLine, Request
from engine.uci import reports
from engine.uci.channel import Channel

CURRENT_MOVE_SECONDS = 0.25  # the least between two `currmove` lines, since some GUIs redraw for each


class Reporter:
    def __init__(self, channel: Channel, request: Request, show_wdl: bool) -> None:
        self._channel = channel
        self._request = request
        self._show_wdl = show_wdl
        self._reported: list[PvLine] = []
        self._next_move_at = 0.0

    def on_lines(self, lines: list[PvLine]) -> None:
        """Lines at the limit are left to the last report, since scripts take all such lines for different moves."""
        request, best = self._request, lines[0]
        at_depth = request.depth is not None and best.depth >= request.depth
        at_nodes = request.nodes is not None and best.nodes >= request.nodes
        if (request.infinite or request.control.pondering or not (at_depth or at_nodes)) and (news := self.news(lines)):
            self._channel.say(*news)

    def on_move(self, depth: int, move: int, number: int) -> None:
        now = self._request.control.seconds
        if now >= self._next_move_at:
            self._next_move_at = now + CURRENT_MOVE_SECONDS
            self._channel.say(reports.current_move_line(self._request.board, depth, move, number))

    def news(self, lines: list[PvLine]) -> list[str]:
        """Their `info` lines, or none if the last report said the same."""
        if reports.say_the_same(lines, self._reported):
            return []
        self._reported = list(lines)
        return reports.info_lines(self._request.board, lines, self._show_wdl)

    def forget(self) -> None:
        self._reported = []
