// The board, and the bar beside it.

const SQUARE = 45; // the size that the pieces are drawn for
const LAST = 7; // file or rank
const BADGE_RADIUS = 8;
const ARROWHEAD_LENGTH = 14;
const SLIDE_MS = 140;
const PIECE_NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

const sideOf = (symbol) => (symbol === symbol.toLowerCase() ? "black" : "white");
const drawingOf = (symbol) => `#${sideOf(symbol)}-${PIECE_NAMES[symbol.toLowerCase()]}`;
const pieceOn = (square) => byId("drawing").querySelector(`use[data-square="${square}"]`);
const pieceIcon = (symbol) => svg("svg", { viewBox: `0 0 ${SQUARE} ${SQUARE}` }, svg("use", { href: drawingOf(symbol) }));

function corner(square) {
  const file = square % 8, rank = Math.floor(square / 8);
  return { x: SQUARE * (state.flipped ? LAST - file : file), y: SQUARE * (state.flipped ? rank : LAST - rank) };
}

const tile = (square, attributes) => svg("rect", { ...corner(square), width: SQUARE, height: SQUARE, ...attributes });

function emptyBoard() {
  const tiles = [], labels = [];
  for (let square = 0; square < 64; square++) {
    const file = square % 8, rank = Math.floor(square / 8), { x, y } = corner(square);
    tiles.push(tile(square, { class: (file + rank) % 2 ? "light" : "dark", "shape-rendering": "crispEdges" }));
    if (x === 0) labels.push(svg("text", { x: x + 2, y: y + 9, class: "label" }, rank + 1));
    if (y === LAST * SQUARE) labels.push(svg("text", { x: x + SQUARE - 7, y: y + SQUARE - 3, class: "label" }, "abcdefgh"[file]));
  }
  return [tiles, labels];
}

function arrow({ squares: [from, to], kind }) {
  const tail = corner(from), head = corner(to), middle = SQUARE / 2;
  const dx = head.x - tail.x, dy = head.y - tail.y;
  // Castling in Chess960 can leave the king where it is.
  const share = from === to ? 0 : 1 - ARROWHEAD_LENGTH / Math.hypot(dx, dy);
  return svg("path", { class: `arrow ${kind}`, d: `M${tail.x + middle} ${tail.y + middle}l${dx * share} ${dy * share}` });
}

function badge(position) {
  const { x, y } = corner(position.squares[1]), inset = BADGE_RADIUS + 1;
  return svg("g", { class: `badge ${position.verdict}`, transform: `translate(${x + SQUARE - inset} ${y + inset})` },
    svg("circle", { r: BADGE_RADIUS }), svg("text", {}, position.mark));
}

function target(square) {
  const { x, y } = corner(square), isCapture = Boolean(piecesAt(state.at)[square]);
  const radius = isCapture ? SQUARE / 2 - 3 : SQUARE / 6;
  return svg("circle", { class: isCapture ? "target capture" : "target", cx: x + SQUARE / 2, cy: y + SQUARE / 2, r: radius });
}

function drawBoard() {
  const { at, picked, view } = state, advised = view.arrow?.(at);
  const tint = isFault(at) ? at.verdict : at.kind === "better" && at.previous === at.owner.previous ? "best" : "";
  byId("board").classList.toggle("aside", at.kind !== "game");
  refill(byId("drawing"),
    emptyBoard(),
    at.squares?.map((square) => tile(square, { class: `moved ${tint}` })),
    Number.isInteger(at.check) && tile(at.check, { class: "check", fill: "url(#glow)" }),
    picked && tile(picked.square, { class: "picked" }),
    piecesAt(at).map((symbol, square) => symbol && svg("use", { href: drawingOf(symbol), ...corner(square), "data-square": square })),
    advised && !picked && arrow(advised),
    at.mark && badge(at),
    picked?.targets?.map(target),
  );
  drawBar();
}

function drawBar() {
  const whiteChance = scoredBy(state.at).whiteChance ?? state.at.searched?.lines[0]?.whiteChance;
  byId("bar").classList.toggle("flipped", state.flipped);
  byId("bar").classList.toggle("unknown", whiteChance === undefined);
  byId("bar").firstElementChild.style.height = `${whiteChance ?? 50}%`;
}

// The piece that has just arrived comes from its old square.
function slide([from, to]) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const start = corner(from), end = corner(to);
  const transform = [`translate(${start.x - end.x}px, ${start.y - end.y}px)`, "none"];
  pieceOn(to)?.animate({ transform }, { duration: SLIDE_MS, easing: "ease-out" });
}
