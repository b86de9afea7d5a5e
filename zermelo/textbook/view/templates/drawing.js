// The tree as SVG. From the top, a node is its move, its position, its value in a shape, and small print.

const TEXT_ROW = 15;
const SHAPE_HEIGHT = 32;
const SHAPE_PADDING = 12;
const ROOF = 9;
const EDGE_HEIGHT = 32;
const GAP = 8;
const SMALL_LETTER_WIDTH = 7.2;
const VALUE_LETTER_WIDTH = 10;
const SQUARE = 45; // in the units of the pieces' drawings
const BOARD_WIDTHS = { chess: 88, tictactoe: 45 };
const MOST_SUM_ROWS = 3;

function add(parent, tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function pictureSize({ kind, rows } = {}) {
  if (rows) return { width: longest(rows) * SMALL_LETTER_WIDTH + GAP, height: rows.length * TEXT_ROW + GAP };
  return { width: BOARD_WIDTHS[kind] ?? 0, height: BOARD_WIDTHS[kind] ?? 0 };
}

// A position is rows of text, or a board whose squares and pieces are defined in the page.
function drawPicture(parent, picture) {
  const size = pictureSize(picture);
  add(parent, "rect", { class: "card", ...size, rx: 3 });
  for (const [index, row] of (picture.rows ?? []).entries()) {
    add(parent, "text", { class: "words", x: GAP / 2, y: GAP / 2 + (index + 0.5) * TEXT_ROW }, row);
  }
  if (!picture.cells) return;
  const side = Math.sqrt(picture.cells.length);
  const board = add(parent, "g", { transform: `scale(${size.width / side / SQUARE})` });
  add(board, "rect", { width: side * SQUARE, height: side * SQUARE, fill: `url(#${picture.kind}-squares)` });
  for (const [cell, symbol] of [...picture.cells].entries()) {
    const corner = { x: SQUARE * (cell % side), y: SQUARE * Math.floor(cell / side) };
    if (picture.marked.includes(cell)) add(board, "rect", { class: "marked", ...corner, width: SQUARE, height: SQUARE });
    if (symbol !== ".") add(board, "use", { href: `#piece-${symbol}`, ...corner });
  }
}

// A node has room for all the `states` that it will ever show, so that the tree holds still.
function measure(node, states) {
  const notes = states.map(noteRows);
  const tags = [tagOf(node), ...states.map((state) => state.tag)];
  const valueWidth = longest([node.given, ...states.map((state) => state.value)]) * VALUE_LETTER_WIDTH;
  const printWidth = longest([...notes.flat(), ...tags, `${node.label} `]) * SMALL_LETTER_WIDTH;
  node.shapeWidth = Math.max(valueWidth + SHAPE_PADDING, SHAPE_HEIGHT + (node.isLeaf ? 0 : SHAPE_PADDING));
  node.width = Math.max(node.shapeWidth, pictureSize(node.picture).width, printWidth) + GAP;
  node.shapeTop = TEXT_ROW + 2 + (node.picture ? pictureSize(node.picture).height + GAP / 2 : 0);
  node.noteRows = longest(notes);
  node.height = node.shapeTop + SHAPE_HEIGHT + (node.noteRows + tags.some(Boolean)) * TEXT_ROW + 3;
}

// `view` has the marked node `here`, its `path`, the `bestLine`, and the `choices` of a Monte Carlo selection.
function drawTree(items, view) {
  const shown = new Set(items);
  byId("edges").replaceChildren();
  for (const group of [...byId("nodes").children]) if (!shown.has(nodes[group.dataset.id])) group.remove();
  for (const item of items) (item.isStub ? drawStub : drawNode)(item, view);
}

// The parts of a node that never change. A board takes long to draw, so they are kept.
function createGroup(node) {
  const group = add(byId("nodes"), "g", { "data-id": node.id });
  const offCentre = node.isLeaf ? 0 : { max: ROOF / 3, min: -ROOF / 3, chance: 0 }[node.turn];
  const noteY = node.shapeTop + SHAPE_HEIGHT + TEXT_ROW / 2 + 2;
  add(group, "rect", { class: "halo", x: -node.width / 2, width: node.width, height: node.height, rx: 8 });
  add(group, "text", { class: node.picture || isNaN(node.label) ? "label" : "label index", y: TEXT_ROW / 2 + 1 }, node.label);
  const transform = `translate(${-pictureSize(node.picture).width / 2} ${TEXT_ROW + 2})`;
  if (node.picture) drawPicture(add(group, "g", { transform }), node.picture);
  add(group, "path", { class: "shape", d: outline(node), transform: `translate(0 ${node.shapeTop})` });
  add(group, "text", { class: "value", y: node.shapeTop + SHAPE_HEIGHT / 2 + offCentre });
  add(group, "text", { class: "note", y: noteY });
  add(group, "text", { class: "tag", y: noteY + node.noteRows * TEXT_ROW });
  return group;
}

function drawNode(node, view) {
  const group = (node.group ??= createGroup(node));
  if (!group.isConnected) byId("nodes").append(group);
  const choice = view.choices.get(node);
  const flags = { leaf: node.isLeaf, beyond: node.isPastHorizon, folded: "fold" in node, here: node === view.here };
  Object.assign(flags, { best: view.bestLine.includes(node), weighed: choice, taken: choice?.isTaken });
  group.classList = ["node", node.turn, node.now.state, ...Object.keys(flags).filter((name) => flags[name])].join(" ");
  group.setAttribute("transform", `translate(${node.x} ${node.y})`);
  const [value, note, tag] = group.querySelectorAll(".value, .note, .tag");
  const state = choice ? ucb1Lines(choice) : node.now;
  value.textContent = node.now.value ?? node.given ?? "";
  note.replaceChildren();
  noteRows(state).forEach((row, index) => add(note, "tspan", { x: 0, dy: index && TEXT_ROW }, row));
  tag.textContent = state.tag ?? (node.now.state === "waiting" ? "" : tagOf(node));
  const isCurrent = view.path.includes(node) && node.now.state !== "cut";
  if (node.parent) drawEdge(node.parent, node, flags.taken ? "taken" : flags.best ? "best" : isCurrent ? "current" : "");
}

function drawEdge(parent, node, role) {
  const [edges, top, middle] = [byId("edges"), parent.y + parent.height, (parent.y + parent.height + node.y) / 2];
  const d = `M${parent.x} ${top}C${parent.x} ${middle} ${node.x} ${middle} ${node.x} ${node.y}`;
  const edge = add(edges, "path", { class: `edge ${node.now.state} ${role}`, d });
  if (!role) edges.prepend(edge);
  if (node.now.state === "cut" && parent.now.state !== "cut") {
    add(edges, "path", { class: "snip", d: `M${node.x - 4} ${node.y - 11}l8 8m0 -8l-8 8` });
  }
}

function drawStub({ next, text, x, y, width }) {
  const transform = `translate(${x} ${y + next.shapeTop / 2})`;
  const group = add(byId("edges"), "g", { class: "stub", "data-id": next.id, transform });
  add(group, "rect", { class: "card", x: (GAP / 2 - width) / 2, width: width - GAP / 2, height: SHAPE_HEIGHT, rx: 6 });
  add(group, "text", { y: SHAPE_HEIGHT / 2 }, text);
}

function tagOf(node) {
  return `${node.tag ?? ""}${"fold" in node && !node.end ? " ⊕" : ""}`.trim();
}

// A sum of probability times value has two terms to a row. A very long one shows only in the panel and the text.
function noteRows({ note, sum }) {
  const rows = sum?.match(/(\+ )?[^+]+(\+[^+]+)?/g) ?? (note ? [note] : []);
  return rows.length > MOST_SUM_ROWS ? [] : rows;
}

// UCB1's sum for one child, as the two lines under it.
function ucb1Lines({ mean, bonus, total }) {
  return { note: `${mean}+${bonus}`, tag: `= ${total}` };
}

// Max points up and Min down; chance is round and a leaf square.
function outline(node) {
  const [half, height] = [node.shapeWidth / 2, SHAPE_HEIGHT];
  if (node.isLeaf) return `M${-half} 2H${half}V${height - 2}H${-half}z`;
  if (node.turn === "max") return `M0 0L${half} ${ROOF}V${height}H${-half}V${ROOF}z`;
  if (node.turn === "min") return `M${-half} 0H${half}V${height - ROOF}L0 ${height}L${-half} ${height - ROOF}z`;
  const radius = height / 2;
  const arc = (down) => `a${radius} ${radius} 0 0 1 0 ${down}`;
  return `M${radius - half} 0H${half - radius}${arc(height)}H${radius - half}${arc(-height)}z`;
}
