// A game as a tree of positions, and where the board stands in it.
//
// A position is the move that led to it, linked to the `previous` and `next` ones. Its `kind` says whose line it is on:
// the "game", a "variation", the engine's "better" line or best "reply", or the line that shows a fault's "reason".
// `ply` is the move of the game that it belongs to, and a position on an engine's line has the judged move as `owner`.

const FAULTS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

// `tip` is where the reader was before stepping back, and `picked` the piece that is about to be moved.
const state = { view: null, game: null, at: null, tip: null, flipped: false, picked: null };

const isFault = (position) => position?.verdict in FAULTS;
const lastPly = () => state.game.positions.length - 1;
const sideToMove = (position) => (position.count % 2 ? "black" : "white");
const mover = (position) => (position.count % 2 ? "white" : "black");
const moveNumber = (position) => Math.ceil(position.count / 2);
const numbered = (position) => `${moveNumber(position)}${mover(position) === "white" ? "." : "..."} ${position.san}`;

function linked(game) {
  const [start, ...moves] = game.positions;
  Object.assign(start, { kind: "game", ply: 0, count: game.firstPly });
  moves.forEach((move, index) => link([move], game.positions[index], { kind: "game", ply: index + 1 }));
  game.positions.forEach((position, ply) => (position.next = game.positions[ply + 1]));
  const last = game.positions.at(-1);
  for (const line of last.continuations ?? []) link(line, last, { kind: "variation", ply: last.ply });
  return game;
}

function link(line, previous, belonging) {
  line.forEach((move, index) => {
    const before = line[index - 1] ?? previous;
    Object.assign(move, belonging, { previous: before, next: line[index + 1], count: before.count + 1 });
    linkEngineLines(move);
    for (const variation of move.variations ?? []) link(variation, before, { kind: "variation", ply: move.ply });
  });
}

function linkEngineLines(move) {
  const belonging = (kind) => ({ kind, ply: move.ply, owner: move });
  link(move.better ?? [], move.previous, belonging("better"));
  link(move.reply ?? [], move, belonging("reply"));
  if (move.reason) link(move.reason.line, move.reason.isInstead ? move.previous : move, belonging("reason"));
}

function pathTo(position) {
  const path = [];
  for (let each = position; each; each = each.previous) path.push(each);
  return path.reverse();
}

const movesTo = (position) => pathTo(position).slice(1).map((move) => move.uci);

// The game's and the variations' moves come first.
function movesFrom(position) {
  const { next } = position, reasons = [next, position].map((move) => move?.reason?.line[0]);
  const variations = next?.variations ?? position.continuations ?? [];
  const all = [next, ...variations.map((line) => line[0]), next?.better?.[0], position.reply?.[0], ...reasons];
  return all.filter((move) => move?.previous === position);
}

// Where these moves lead, if the tree has them all.
function follow(position, moves) {
  const step = (reached, uci) => reached.flatMap(movesFrom).filter((move) => move.uci === uci);
  return moves.reduce(step, [position])[0];
}

// From square to piece. Each move holds only the squares that it changed.
function piecesAt(position) {
  return pathTo(position).reduce((pieces, each) => Object.assign(pieces, each.pieces), []);
}

// The position whose score holds for this one. Best play keeps a score; a variation has none until it is judged.
function scoredBy(position) {
  const { kind, owner } = position;
  if (kind === "better" || (kind === "reason" && owner.reason.isInstead)) return owner.best ?? owner.previous;
  return owner ?? position;
}
