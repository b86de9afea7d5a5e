"""Draws the logo: a Z that joins four squares of a chessboard, like a piece's path."""

from PIL import Image, ImageDraw, ImageFont

DARK, LIGHT, PAPER, GOLD = "#1f3a4d", "#2f5670", "#f6f1e7", "#f0b429"
SQUARES = 4
# The drawing is made this large and then reduced, which smooths its edges.
SIDE = 1024
PATH = ((0.27, 0.27), (0.73, 0.27), (0.27, 0.73), (0.73, 0.73))


def emblem(size: int) -> Image.Image:
    image = Image.new("RGB", (SIDE, SIDE), DARK)
    pen = ImageDraw.Draw(image)
    square = SIDE // SQUARES
    for row in range(SQUARES):
        for column in range(row % 2, SQUARES, 2):
            pen.rectangle((column * square, row * square, (column + 1) * square, (row + 1) * square), fill=LIGHT)
    corners = [(x * SIDE, y * SIDE) for x, y in PATH]
    pen.line(corners, fill=PAPER, width=SIDE // 10)
    for corner in corners:
        pen.circle(corner, SIDE // 11, fill=GOLD if corner == corners[-1] else PAPER)
    return image.resize((size, size), Image.Resampling.LANCZOS)


def banner(width: int, height: int) -> Image.Image:
    """The emblem above the name."""
    image = Image.new("RGB", (SIDE * width // height, SIDE), DARK)
    side = SIDE * 3 // 5
    image.paste(emblem(side), ((image.width - side) // 2, SIDE // 20))
    font = ImageFont.load_default(SIDE * 0.34)
    name_at = (image.width / 2, SIDE * 0.94)
    ImageDraw.Draw(image).text(name_at, "Zermelo", PAPER, font, anchor="ms", stroke_width=SIDE // 200)
    return image.resize((width, height), Image.Resampling.LANCZOS)
