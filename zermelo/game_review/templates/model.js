// What the page knows, and where it stands. Text from the PGN reaches the page only as text nodes and attribute
// values, never as markup.
//
// A position is the move that led to it, linked to the `previous` and `next` ones. Its `kind` says whose line it is on:
// the "game", the engine's "better" line or best "reply", a "variation" of the file's, or a move "tried" by the reader.
// `ply` is the move of the game that it belongs to, and a position on an engine's line has the judged move as `owner`.

const FAULTS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

const byId = (id) => document.getElementById(id);
const listings = [...document.querySelectorAll("script.game")].map((source) => ({ ...JSON.parse(source.dataset.listing), source }));

// `practice` is set while the answers are hidden, and `picked` while a piece is about to be moved.
const state = { game: null, at: null, flipped: false, practice: null, picked: null };

const isFault = (position) => position?.verdict in FAULTS;
const lastPly = () => state.game.positions.length - 1;
const sideToMove = (position) => (position.count % 2 ? "black" : "white");
const mover = (position) => (position.count % 2 ? "white" : "black");
const capital = (word) => word[0].toUpperCase() + word.slice(1);
const moveNumber = (position) => Math.ceil(position.count / 2);
const numbered = (position) => `${moveNumber(position)}${mover(position) === "white" ? "." : "..."} ${position.san}`;

// A game is read when it is first opened, and keeps its place from then on.
function gameOf(listing) {
  if (listing.game) return listing.game;
  const game = JSON.parse(listing.source.textContent);
  const [start, ...moves] = game.positions;
  Object.assign(start, { kind: "game", ply: 0, count: game.firstPly });
  moves.forEach((move, index) => link([move], game.positions[index], { kind: "game", ply: index + 1 }));
  game.positions.forEach((position, ply) => (position.next = game.positions[ply + 1]));
  return (listing.game = Object.assign(game, { listing, place: 0 }));
}

function link(line, previous, belonging) {
  line.forEach((move, index) => {
    const before = line[index - 1] ?? previous;
    Object.assign(move, belonging, { previous: before, next: line[index + 1], count: before.count + 1 });
    const { ply } = belonging;
    link(move.better ?? [], before, { kind: "better", ply, owner: move });
    link(move.reply ?? [], move, { kind: "reply", ply, owner: move });
    for (const variation of move.variations ?? []) link(variation, before, { kind: "variation", ply });
  });
}

function pathTo(position) {
  const path = [];
  for (let each = position; each; each = each.previous) path.push(each);
  return path.reverse();
}

// From square to piece. Each move holds only the squares that it changed.
function piecesAt(position) {
  return pathTo(position).reduce((pieces, each) => Object.assign(pieces, each.pieces), []);
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

function refill(node, ...children) {
  node.replaceChildren();
  filled(node, {}, children);
}

const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS(byId("board").namespaceURI, tag), attributes, children);
