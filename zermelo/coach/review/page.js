"use strict";

// Text from the PGN reaches the page only as text nodes and attribute values, never as markup.

const SQUARE = 45; // the size that the pieces are drawn for
const LAST = 7; // file or rank
const BADGE_RADIUS = 8;
const ARROWHEAD_LENGTH = 14;
const PIECE_NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
const FAULTS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
const VERDICT_WORDS = {
  best: "Best move", good: "Good move", forced: "Only legal move", null: "Null move",
  inaccuracy: "Inaccuracy", mistake: "Mistake", blunder: "Blunder",
};

const byId = (id) => document.getElementById(id);
const sources = [...document.querySelectorAll("script.game")];

// `aside` is set while the board shows a move of a side line: its name ("better" or "reply") and the move's index.
const state = { game: null, ply: 0, aside: null, flipped: false };

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS(byId("board").namespaceURI, tag), attributes, children);

const current = () => state.game.positions[state.ply];
const lastPly = () => state.game.positions.length - 1;
const isFault = (position) => position.verdict in FAULTS;

// The board

function corner(square) {
  const file = square % 8, rank = Math.floor(square / 8);
  return { x: SQUARE * (state.flipped ? LAST - file : file), y: SQUARE * (state.flipped ? rank : LAST - rank) };
}

const tile = (square, attributes) => svg("rect", { ...corner(square), width: SQUARE, height: SQUARE, ...attributes });

function emptyBoard() {
  const tiles = [], labels = [];
  for (let square = 0; square < 64; square++) {
    const file = square % 8, rank = Math.floor(square / 8), { x, y } = corner(square);
    const [shade, contrast] = (file + rank) % 2 ? ["light", "label dark"] : ["dark", "label light"];
    tiles.push(tile(square, { class: shade, "shape-rendering": "crispEdges" }));
    if (x === 0) labels.push(svg("text", { x: x + 2, y: y + 9, class: contrast }, rank + 1));
    if (y === LAST * SQUARE) labels.push(svg("text", { x: x + SQUARE - 7, y: y + SQUARE - 3, class: contrast }, "abcdefgh"[file]));
  }
  return [...tiles, ...labels];
}

function pieces(placement) {
  const squares = placement.split("/").reverse().join("").replace(/\d/g, (count) => " ".repeat(count));
  return [...squares].flatMap((symbol, square) => {
    if (symbol === " ") return [];
    const side = symbol === symbol.toLowerCase() ? "black" : "white";
    return svg("use", { href: `#${side}-${PIECE_NAMES[symbol.toLowerCase()]}`, ...corner(square), "data-square": square });
  });
}

function arrow([from, to]) {
  const tail = corner(from), head = corner(to), middle = SQUARE / 2;
  const dx = head.x - tail.x, dy = head.y - tail.y;
  // Castling in Chess960 can leave the king where it is.
  const share = from === to ? 0 : 1 - ARROWHEAD_LENGTH / Math.hypot(dx, dy);
  return svg("path", { class: "arrow", d: `M${tail.x + middle} ${tail.y + middle}l${dx * share} ${dy * share}` });
}

function badge(position) {
  const { x, y } = corner(position.squares[1]), inset = BADGE_RADIUS + 1;
  return svg("g", { class: `badge ${position.verdict}`, transform: `translate(${x + SQUARE - inset} ${y + inset})` },
    svg("circle", { r: BADGE_RADIUS }), svg("text", {}, position.mark));
}

function drawBoard() {
  const position = state.aside ? current()[state.aside.line][state.aside.index] : current();
  const tint = isFault(position) ? position.verdict : "";
  byId("board").classList.toggle("aside", Boolean(state.aside));
  byId("drawing").replaceChildren(
    ...emptyBoard(),
    ...(position.squares ?? []).map((square) => tile(square, { class: `moved ${tint}` })),
    ...(position.check === null ? [] : [tile(position.check, { class: "check", fill: "url(#glow)" })]),
    ...pieces(position.pieces),
    ...(isFault(position) ? [arrow(position.better[0].squares), badge(position)] : []),
  );
  const judged = state.aside?.line === "better" ? state.game.positions[state.ply - 1] : current();
  byId("bar").classList.toggle("flipped", state.flipped);
  byId("bar").firstElementChild.style.height = `${judged.chance}%`;
}

function drawPlayer(strip, side) {
  const { name, rating, accuracy, faults } = state.game.players[side];
  const tally = html("span", { class: "tally" });
  for (const [verdict, mark] of Object.entries(FAULTS)) {
    const click = () => goToNext((position) => position.side === side && position.verdict === verdict);
    const button = html("button", { class: verdict, title: `Go to ${side}'s next ${verdict}`, click }, `${faults[verdict]} ${mark}`);
    button.disabled = !faults[verdict];
    tally.append(button);
  }
  if (accuracy !== null) {
    tally.append(html("span", { class: "accuracy", title: "Accuracy" }, html("b", {}, `${accuracy.toFixed(1)}%`), html("span", {}, " accuracy")));
  }
  strip.className = `player ${side}`;
  strip.replaceChildren(html("span", { class: "name" }, name), html("span", { class: "rating" }, rating), tally);
}

function drawPlayers() {
  drawPlayer(byId("top-player"), state.flipped ? "white" : "black");
  drawPlayer(byId("bottom-player"), state.flipped ? "black" : "white");
}

// The verdict on the current move

function sideLine(line, label) {
  const buttons = current()[line].flatMap((move, index) => {
    const text = move.side === "white" || index === 0 ? `${move.number} ${move.san}` : move.san;
    const button = html("button", { click: () => go(state.ply, { line, index }) }, text);
    if (state.aside?.line === line && state.aside.index === index) button.setAttribute("aria-current", "step");
    return button;
  });
  return buttons.length ? [html("p", { class: `line ${line}` }, html("span", { class: "faint" }, label), ...buttons)] : [];
}

function chancesText() {
  const position = current(), side = position.side ?? "white";
  const percent = ({ chance }) => `${Math.round(side === "white" ? chance : 100 - chance)}%`;
  const fall = isFault(position) ? `${percent(state.game.positions[state.ply - 1])} \u2192 ` : "";
  return `${side === "white" ? "White" : "Black"}'s winning chances: ${fall}${percent(position)}`;
}

function drawVerdict() {
  const position = current(), card = byId("verdict");
  const heading = state.ply ? `${position.number} ${position.san}${position.mark}` : "Start";
  card.className = `card ${position.verdict ?? ""}`;
  card.replaceChildren(
    html("h2", {}, heading, html("span", { class: "word" }, VERDICT_WORDS[position.verdict] ?? ""), html("span", { class: "score" }, position.score)),
    html("p", { class: "advice" }, state.ply ? position.advice : "Use the arrow keys, or pick a move or a point of the graph."),
    html("p", { class: "faint" }, chancesText()),
    ...(state.ply ? [...sideLine("better", isFault(position) ? "Better" : "First choice"), ...sideLine("reply", "Answer")] : []),
    ...(position.comment ? [html("p", { class: "comment" }, position.comment)] : []),
  );
}

// The graph and the move list

const graphX = (ply) => (100 * ply) / Math.max(1, lastPly());

function drawGraph() {
  const positions = state.game.positions;
  const points = positions.map((position, ply) => `L${graphX(ply)} ${100 - position.chance}`);
  byId("area").setAttribute("d", `M0 100${points.join("")}H100V100z`);
  byId("dots").replaceChildren();
  positions.forEach((position, ply) => {
    if (!isFault(position)) return;
    const style = `left: ${graphX(ply)}%; top: clamp(5px, ${100 - position.chance}%, 100% - 5px)`;
    byId("dots").append(html("div", { class: `dot ${position.verdict}`, style }));
  });
}

function drawMoves() {
  const list = byId("moves");
  list.replaceChildren();
  state.game.positions.forEach((position, ply) => {
    if (ply === 0) return;
    if (position.side === "white" || ply === 1) list.append(html("span", { class: "number" }, parseInt(position.number)));
    const attributes = { class: `${position.side} ${position.verdict}`, "data-ply": ply, click: () => go(ply) };
    list.append(html("button", attributes, html("span", {}, position.san + position.mark), html("small", {}, position.score)));
  });
}

function markMove() {
  const list = byId("moves"), button = list.querySelector(`[data-ply="${state.ply}"]`);
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  button?.setAttribute("aria-current", "step");
  // Scrolls the list alone: scrollIntoView would drag the board off a phone's screen.
  const top = button?.offsetTop ?? 0, height = button?.offsetHeight ?? 0;
  if (top < list.scrollTop || top + height > list.scrollTop + list.clientHeight) list.scrollTop = top - list.clientHeight / 2;
  byId("cursor").style.left = `${graphX(state.ply)}%`;
}

// Moving about

function go(ply, aside = null) {
  Object.assign(state, { ply: Math.max(0, Math.min(ply, lastPly())), aside });
  drawBoard();
  drawVerdict();
  markMove();
  byId("first").disabled = byId("back").disabled = state.ply === 0;
  byId("forward").disabled = byId("last").disabled = state.ply === lastPly() && !aside;
}

function step(direction) {
  if (!state.aside) return go(state.ply + direction);
  const { line } = state.aside, index = Math.min(state.aside.index + direction, current()[line].length - 1);
  go(state.ply, index < 0 ? null : { line, index });
}

function goToNext(wanted, direction = 1) {
  const count = state.game.positions.length;
  for (let distance = 1; distance <= count; distance++) {
    const ply = (state.ply + direction * distance + count) % count;
    if (wanted(state.game.positions[ply])) return go(ply);
  }
}

function flip() {
  state.flipped = !state.flipped;
  drawPlayers();
  drawBoard();
}

function openGame(index) {
  const game = (state.game = JSON.parse(sources[index].textContent));
  for (const field of ["title", "result", "occasion"]) byId(field).textContent = game[field];
  byId("fault").disabled = !game.positions.some(isFault);
  drawPlayers();
  drawGraph();
  drawMoves();
  go(0);
}

function followPointer(event) {
  if (event.type === "pointermove" && !event.buttons) return;
  const { left, width } = byId("graph").getBoundingClientRect();
  go(Math.round((lastPly() * (event.clientX - left)) / width));
}

const ACTIONS = {
  first: () => go(0), back: () => step(-1), forward: () => step(1), last: () => go(lastPly()),
  fault: () => goToNext(isFault), flip,
};
const KEYS = {
  Home: ACTIONS.first, ArrowLeft: ACTIONS.back, ArrowRight: ACTIONS.forward, End: ACTIONS.last,
  ArrowDown: ACTIONS.fault, ArrowUp: () => goToNext(isFault, -1), Escape: () => go(state.ply), f: flip, F: flip,
};

for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", action);
for (const type of ["pointerdown", "pointermove"]) byId("graph").addEventListener(type, followPointer);
document.addEventListener("keydown", (event) => {
  // Left and right always move through the game; the list of games keeps its other keys.
  const inList = event.target === byId("games") && !["ArrowLeft", "ArrowRight"].includes(event.key);
  if (inList || event.altKey || event.ctrlKey || event.metaKey || !(event.key in KEYS)) return;
  event.preventDefault();
  KEYS[event.key]();
});

for (const source of sources) byId("games").append(html("option", {}, source.dataset.label));
byId("games").hidden = sources.length < 2;
byId("games").addEventListener("change", (event) => openGame(event.target.selectedIndex));
openGame(0);
