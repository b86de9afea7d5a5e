// The tree as SVG. From the top, a node is its move, its position, its value in a shape, and small print.

const TEXT_ROW = 15;
const SHAPE_HEIGHT = 32;
const EDGE_HEIGHT = 32;
const NODE_GAP = 8;
const SMALL_LETTER_WIDTH = 7.2;
const VALUE_LETTER_WIDTH = 10;
const NARROWEST_SHAPE = 32;
const SHAPE_PADDING = 12;
const ROOF = 9;
const MOST_SUM_ROWS = 3;

class Drawing {
  constructor(svg, nodes, steps) {
    this.svg = svg;
    this.groups = new Map();
    this.measure(nodes, steps);
  }

  // A node is as wide as the widest text that it will ever show, so that the tree holds still.
  measure(nodes, steps) {
    const states = nodes.map(() => []);
    for (const step of steps) {
      for (const [id, change] of step.changes) states[id].push(change);
      for (const choice of step.choices) states[choice.node].push(ucb1Lines(choice));
    }
    nodes.forEach((node, id) => this.size(node, states[id]));
    const tallest = greatest(nodes, (node) => pictureSize(node.picture).height);
    this.shapeTop = TEXT_ROW + (tallest ? tallest + NODE_GAP / 2 : 0) + 2;
    this.rowHeight = greatest(nodes, (node) => this.height(node)) + EDGE_HEIGHT;
  }

  size(node, states) {
    const notes = states.map(noteRows);
    const tags = [tagOf(node), ...states.map((state) => state.tag)];
    const longest = (texts) => greatest(texts, (text) => text?.length ?? 0);
    Object.assign(node, { noteRows: longest(notes), hasTag: longest(tags) > 0 });
    const smallPrint = longest([...notes.flat(), ...tags, `${node.label} `]);
    const narrowest = node.isLeaf ? NARROWEST_SHAPE : NARROWEST_SHAPE + SHAPE_PADDING;
    node.shapeWidth = Math.max(narrowest, longest([node.given, ...states.map((state) => state.value)]) * VALUE_LETTER_WIDTH + SHAPE_PADDING);
    node.width = Math.max(node.shapeWidth, pictureSize(node.picture).width, smallPrint * SMALL_LETTER_WIDTH) + NODE_GAP;
  }

  bottom(nodes) {
    return greatest(nodes, (node) => this.top(node) + this.height(node));
  }

  height(node) {
    return this.shapeTop + SHAPE_HEIGHT + (node.noteRows + node.hasTag) * TEXT_ROW + 3;
  }

  top(node) {
    return MARGIN + node.ply * this.rowHeight;
  }

  // `view` has the `places` and `stubs`, the marked node `here`, the nodes of its `path`, those of the `bestLine`,
  // and the `choices` of a Monte Carlo selection.
  draw(view) {
    const edges = this.svg.querySelector("#edges");
    edges.replaceChildren();
    for (const [node, group] of this.groups) {
      if (!view.places.has(node)) {
        group.remove();
        this.groups.delete(node);
      }
    }
    for (const [node, x] of view.places) {
      if (!this.groups.has(node)) this.groups.set(node, this.create(node));
      this.update(node, x, view);
      if (node.parent) this.drawEdge(edges, node, view);
    }
    for (const stub of view.stubs) {
      const y = this.top(stub.next) + this.shapeTop / 2;
      const group = add(edges, "g", { class: "stub", "data-id": stub.next.id, transform: `translate(${stub.x} ${y})` });
      const width = stub.width - NODE_GAP / 2;
      add(group, "rect", { class: "card", x: -width / 2, width, height: SHAPE_HEIGHT, rx: 6 });
      add(group, "text", { y: SHAPE_HEIGHT / 2 }, stub.text);
    }
  }

  create(node) {
    const group = add(this.svg.querySelector("#nodes"), "g", { "data-id": node.id });
    const bottom = this.shapeTop + SHAPE_HEIGHT;
    add(group, "rect", { class: "halo", x: -node.width / 2, width: node.width, height: this.height(node), rx: 8 });
    add(group, "text", { class: node.picture || isNaN(node.label) ? "label" : "label index", y: TEXT_ROW / 2 + 1 }, node.label);
    if (node.picture) {
      const left = -pictureSize(node.picture).width / 2;
      drawPicture(add(group, "g", { class: "picture", transform: `translate(${left} ${TEXT_ROW + 2})` }), node.picture);
    }
    const shapeTop = node.picture ? this.shapeTop : TEXT_ROW + 2;
    add(group, "path", { class: "shape", d: outline(node), transform: `translate(0 ${shapeTop})` });
    const offCentre = node.isLeaf ? 0 : { max: ROOF / 3, min: -ROOF / 3, chance: 0 }[node.turn];
    add(group, "text", { class: "value", y: shapeTop + SHAPE_HEIGHT / 2 + offCentre });
    add(group, "text", { class: "note", y: bottom + TEXT_ROW / 2 + 2 });
    add(group, "text", { class: "tag", y: bottom + TEXT_ROW * (node.noteRows + 0.5) + 2 });
    return group;
  }

  update(node, x, view) {
    const group = this.groups.get(node);
    const flags = { leaf: node.isLeaf, beyond: node.isPastHorizon, here: node === view.here, best: view.bestLine.has(node) };
    const choice = view.choices.get(node);
    Object.assign(flags, { weighed: choice, taken: choice?.isTaken, folded: node.fold !== undefined });
    const names = ["node", node.turn, node.now.state, ...Object.keys(flags).filter((name) => flags[name])];
    group.setAttribute("class", names.join(" "));
    group.setAttribute("transform", `translate(${x} ${this.top(node)})`);
    group.querySelector(".value").textContent = node.now.value ?? node.given ?? "";
    const state = choice ? ucb1Lines(choice) : node.now;
    const note = group.querySelector(".note");
    note.replaceChildren();
    noteRows(state).forEach((row, index) => add(note, "tspan", { x: 0, dy: index && TEXT_ROW }, row));
    group.querySelector(".tag").textContent = state.tag ?? (node.now.state === "waiting" ? "" : tagOf(node));
  }

  drawEdge(edges, node, view) {
    const [x1, y1] = [view.places.get(node.parent), this.top(node.parent) + this.height(node.parent)];
    const [x2, y2] = [view.places.get(node), this.top(node)];
    const middle = (y1 + y2) / 2;
    const isCurrent = view.path.includes(node) && node.now.state !== "cut";
    const role = view.choices.get(node)?.isTaken ? "taken" : view.bestLine.has(node) ? "best" : isCurrent ? "current" : "";
    const d = `M${x1} ${y1}C${x1} ${middle} ${x2} ${middle} ${x2} ${y2}`;
    const edge = add(edges, "path", { class: `edge ${node.now.state} ${role}`, d });
    if (!role) edges.prepend(edge);
    if (node.now.state === "cut" && node.parent.now.state !== "cut") {
      add(edges, "path", { class: "snip", d: `M${x2 - 4} ${y2 - 11}l8 8m0 -8l-8 8` });
    }
  }
}

function tagOf(node) {
  return `${node.tag ?? ""}${node.fold !== undefined && !node.end ? " ⊕" : ""}`.trim();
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

function greatest(items, measure) {
  return items.reduce((most, item) => Math.max(most, measure(item)), 0);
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
