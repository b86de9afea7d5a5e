"""What the tests of the saved page and the app share."""

import chess


def pieces_on(page):
    return dict(page.eval_on_selector_all("#drawing use", "all => all.map(u => [+u.dataset.square, u.href.baseVal])"))


def pieces_of(board):
    return {
        square: f"#{chess.COLOR_NAMES[piece.color]}-{chess.piece_name(piece.piece_type)}"
        for square, piece in board.piece_map().items()
    }


def faint_text(page):
    """The visible text whose contrast with its background is under WCAG AA's 4.5."""
    return page.evaluate(
        """() => {
            const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
            const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
            const luminance = (colour) => [0.2126, 0.7152, 0.0722]
                .reduce((sum, weight, index) => sum + weight * linear(channels(colour)[index] / 255), 0.05);
            const behind = (element) => {
                const colour = getComputedStyle(element).backgroundColor;
                return channels(colour)[3] === 0 ? behind(element.parentElement) : colour;
            };
            const fill = (element) => getComputedStyle(element).fill;
            const colours = (element) => element.matches("#board .label")
                ? [fill(element), fill(document.querySelector("#board .dark"))]
                : element.matches(".badge text") ? [fill(element), fill(element.previousSibling)]
                : [getComputedStyle(element).color, behind(element)];
            return [...document.body.querySelectorAll("*")].filter((element) => {
                const hasText = [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
                if (!hasText || !element.checkVisibility()) return false;
                const [ink, paper] = colours(element).map(luminance);
                return Math.max(ink / paper, paper / ink) < 4.5;
            }).map((element) => element.textContent);
        }"""
    )
