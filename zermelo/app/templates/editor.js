// Setting up a position by hand. The FEN field holds it, and the server says whether it can arise.

const START_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const EMPTY_FEN = "8/8/8/8/8/8/8/8 w - - 0 1";

const editor = byId("editor");
let heldPiece = "K";

function piecesOfFen(fen) {
  const ranks = fen.trim().split(/\s+/)[0].split("/").slice(0, 8), pieces = Array(64).fill("");
  ranks.forEach((rank, row) => [...rank.replace(/[1-8]/g, (gap) => " ".repeat(gap))].slice(0, 8).forEach((symbol, file) => {
    if (/[pnbrqk]/i.test(symbol)) pieces[8 * (LAST - row) + file] = symbol;
  }));
  return pieces;
}

function writeFen(pieces) {
  const rankText = (row) => pieces.slice(8 * (LAST - row), 8 * (8 - row)).map((symbol) => symbol || " ").join("");
  const placement = Array.from({ length: 8 }, (_, row) => rankText(row).replace(/ +/g, (gap) => gap.length)).join("/");
  const chosen = new FormData(editor);
  setUp(`${placement} ${chosen.get("turn")} ${chosen.getAll("castling").join("") || "-"} - 0 1`);
}

function setUp(fen) {
  const [, turn, rights = ""] = fen.trim().split(/\s+/), players = { white: { name: "White" }, black: { name: "Black" } };
  if (byId("fen").value !== fen) byId("fen").value = fen;
  editor.elements.turn.value = turn === "b" ? "b" : "w";
  for (const box of editor.elements.castling) box.checked = rights.includes(box.value);
  editor.querySelector(".problem").textContent = "";
  openGame(linked({ players, occasion: [], firstPly: 0, positions: [{ pieces: piecesOfFen(fen) }] }));
  go(positionAt(0));
}

function drawPalette() {
  refill(byId("palette"), [..."KQRBNPkqrbnp"].map((symbol) => {
    const name = `${sideOf(symbol)} ${PIECE_NAMES[symbol.toLowerCase()]}`;
    function hold() {
      heldPiece = symbol;
      drawPalette();
    }
    return action(`hold-${name.replace(" ", "-")}`, pieceIcon(symbol), name, hold, { "aria-label": name, "aria-pressed": String(symbol === heldPiece) });
  }));
}

VIEWS.setup = {
  tab: "analyse",
  keys: { f: flip },
  card: () => [],
  place: () => ({ view: "setup", fen: byId("fen").value }),
  // A click has the same square twice, and a drag off the board has null.
  edit(from, to) {
    const pieces = piecesOfFen(byId("fen").value), moved = pieces[from];
    pieces[from] = from === to && moved !== heldPiece ? heldPiece : "";
    if (to !== null && to !== from) pieces[to] = moved;
    writeFen(pieces);
  },
  open(place) {
    drawPalette();
    setUp(place.get("fen") ?? START_FEN);
  },
};

editor.addEventListener("input", ({ target }) => (target.id === "fen" ? setUp(target.value) : writeFen(piecesOfFen(byId("fen").value))));
byId("clear-board").addEventListener("click", () => setUp(EMPTY_FEN));
byId("reset-board").addEventListener("click", () => setUp(START_FEN));
byId("play-setup").addEventListener("click", () => playFrom(byId("fen").value));
onSubmit(editor, () => analyseText(byId("fen").value));
