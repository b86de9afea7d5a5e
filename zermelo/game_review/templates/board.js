// The board, the bar beside it, and the players above and below.

const SQUARE = 45; // the size that the pieces are drawn for
const LAST = 7; // file or rank
const BADGE_RADIUS = 8;
const ARROWHEAD_LENGTH = 14;
const PIECE_NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

const sideOf = (symbol) => (symbol === symbol.toLowerCase() ? "black" : "white");
const drawingOf = (symbol) => `#${sideOf(symbol)}-${PIECE_NAMES[symbol.toLowerCase()]}`;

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

// An arrow is always a move that can be played from the position shown: the reply that punishes the last move, or else
// the one that the game is about to miss.
function arrowAt(position) {
  if (state.practice?.isHidden) return position.kind === "tried" ? position.reply?.[0] : undefined;
  if (state.practice && position === state.practice.position) return position.next.better[0];
  if (position.reply) return position.reply[0];
  return position.kind === "game" && isFault(position.next) ? position.next.better[0] : undefined;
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
  const { x, y } = corner(square);
  return svg("circle", { class: "target", cx: x + SQUARE / 2, cy: y + SQUARE / 2, r: SQUARE / 6 });
}

// The position whose score holds for this one. Best play keeps a score; the file's variations have none.
function scoredBy(position) {
  if (position.kind === "better") return position.owner.best ?? position.owner.previous;
  return position.kind === "reply" ? position.owner : position;
}

function drawBoard() {
  const { at, picked } = state, advised = arrowAt(at);
  const isBlamed = isFault(at) && at !== state.practice?.position;
  const tint = isBlamed ? at.verdict : at.kind === "better" && at.previous === at.owner.previous ? "best" : "";
  byId("board").classList.toggle("aside", at.kind !== "game");
  refill(byId("drawing"),
    emptyBoard(),
    at.squares?.map((square) => tile(square, { class: `moved ${tint}` })),
    Number.isInteger(at.check) && tile(at.check, { class: "check", fill: "url(#glow)" }),
    picked && tile(picked.square, { class: "picked" }),
    piecesAt(at).map((symbol, square) => symbol && svg("use", { href: drawingOf(symbol), ...corner(square), "data-square": square })),
    advised && !picked && arrow(advised),
    isBlamed && badge(at),
    picked?.targets?.map(target),
  );
  const { whiteChance } = scoredBy(at);
  byId("bar").classList.toggle("flipped", state.flipped);
  byId("bar").classList.toggle("unknown", whiteChance === undefined || Boolean(state.practice?.isHidden));
  byId("bar").firstElementChild.style.height = `${whiteChance ?? 50}%`;
}

function drawPlayer(strip, side) {
  const { name, rating, accuracy, faults } = state.game.players[side];
  const counts = Object.entries(FAULTS).map(([verdict, mark]) => {
    const click = () => goToNext((position) => mover(position) === side && position.verdict === verdict);
    const disabled = faults[verdict] ? undefined : "";
    return html("button", { class: verdict, title: `Go to ${side}'s next ${verdict}`, click, disabled }, `${faults[verdict]} ${mark}`);
  });
  strip.className = `player ${side}`;
  refill(strip, html("span", { class: "name" }, name), html("span", { class: "rating" }, rating), html("span", { class: "counts" }, counts,
    accuracy !== null && html("span", { class: "accuracy", title: "Accuracy" }, html("b", {}, `${accuracy.toFixed(1)}%`), html("span", {}, " accuracy"))));
}

function drawPlayers() {
  drawPlayer(byId("top-player"), state.flipped ? "white" : "black");
  drawPlayer(byId("bottom-player"), state.flipped ? "black" : "white");
}
