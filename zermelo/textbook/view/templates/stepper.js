// Moves through the steps of the search, and keeps the page in line with the current one.

// A wider tree is open only along the marked path. Fit draws more, at a smaller size.
const WIDEST_WHOLE_TREE = 1400;
const WIDEST_FITTED_TREE = 12000;

const search = JSON.parse(byId("search").textContent);
const { nodes, steps } = search;
const lastStep = steps.length - 1;

const states = nodes.map(() => []);
for (const { changes, choices } of steps) {
  for (const [id, change] of changes) states[id].push(change);
  for (const choice of choices) states[choice.node].push(ucb1Lines(choice));
}
nodes.forEach((node, id) => {
  Object.assign(node, { id, children: node.children.map((child) => Object.assign(nodes[child], { parent: node })) });
  measure(node, states[id]);
});
const rowHeight = greatest(nodes, (node) => node.height) + EDGE_HEIGHT;

let current = 0;
let clicked = null;
let folds = null;
const marked = () => clicked ?? nodes[steps[current].node];

// Going back is going forward from the start: no step has to know how to undo itself.
function goTo(step) {
  current = clamp(step, 0, lastStep);
  clicked = null;
  for (const node of nodes) node.now = { state: "waiting" };
  for (const { changes } of steps.slice(0, current + 1)) {
    for (const [id, change] of changes) Object.assign(nodes[id].now, change);
  }
  show();
}

async function unfold(parent) {
  if (!("fold" in parent)) return;
  const rows = await (folds ??= unpackFolds());
  if (parent.children.length) return;
  parent.children = rows[parent.fold].map((child) => ({ ...child, parent, children: [] }));
  for (const child of parent.children) {
    child.id = nodes.push(child) - 1;
    measure(child, [child.end]);
  }
}

function unpackFolds() {
  const bytes = Uint8Array.from(atob(byId("folds").textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function pathTo(node) {
  return node.parent ? [...pathTo(node.parent), node] : [node];
}

function bestLineFrom(node) {
  const best = nodes[node.now.best];
  return best ? [node, ...bestLineFrom(best)] : [node];
}

function show() {
  // All that is below a fold is searched in one step. A parent comes before its children.
  for (const node of nodes) if (node.end) node.now = node.parent.now.state === "waiting" ? { state: "waiting" } : node.end;
  const step = steps[current];
  const path = pathTo(marked());
  const bestLine = bestLineFrom(path[0]);
  const choices = clicked ? [] : step.choices;
  // The words come first, as the tree has the room that they leave.
  document.body.classList.toggle("begun", current > 0);
  byId("story").textContent = clicked ? describe(clicked) : step.text;
  byId("story").className = clicked ? "" : step.kind;
  showChoices(choices, step.formula);
  showTree(path, bestLine, new Map(choices.map((choice) => [nodes[choice.node], choice])));
  showNode(marked());

  byId("slider").value = current;
  byId("counter").textContent = `${current + 1} of ${steps.length}`;
  const line = current === lastStep ? search.line : bestLine.slice(1).map((node) => node.label);
  byId("line").textContent = line.join(" → ") || "none yet";
  byId("leaves").textContent = step.leaves.toLocaleString("en");
  byId("leaves-bar").value = step.leaves;
  const [atStart, atEnd] = [current === 0, current === lastStep];
  const idle = { first: atStart, back: atStart, forward: atEnd, over: atEnd, last: atEnd, "next-cut": nextCut() < 0 };
  for (const [id, isIdle] of Object.entries(idle)) byId(id).ariaDisabled = isIdle;
}

function nameOf(node) {
  return pathTo(node).slice(1).map((each) => each.label).join(" → ") || "the root";
}

function valueOf({ now }) {
  if (now.value === undefined) return { waiting: "not reached yet", open: "not known yet", cut: "cut, never read" }[now.state];
  return `${now.sum ? `${now.sum} = ` : ""}${now.value}${now.state === "open" ? " so far" : ""}`;
}

// The text for a node that the reader has picked.
function describe(node) {
  const { state, note } = node.now;
  const name = `Position: ${nameOf(node)}.`;
  if (state === "cut" || state === "waiting") return `${name} It is ${valueOf(node)}.`;
  return [
    name,
    !node.isOver && `${search.sides[node.turn]} is to move.`,
    `Its value is ${valueOf(node)}${note ? `, ${search.grows ? "after" : "with"} ${note}` : ""}.`,
    state === "done" && node.whyCut,
    node.notRecorded && `The search went on through ${node.notRecorded} below this one, which is deeper than the page holds. To see them, search from this position.`,
  ].filter(Boolean).join(" ");
}

// The layout does not depend on the zoom, so nothing moves under the reader's fingers.
function showTree(path, bestLine, choices) {
  const [root, here, room] = [path[0], path.at(-1), stage.offsetWidth - SCROLLBAR];
  const isWhole = !search.isFolded && spanOf(root) <= Math.max(viewport.wasFitted ? WIDEST_FITTED_TREE : WIDEST_WHOLE_TREE, room);
  const taken = [...choices.keys()].find((node) => choices.get(node).isTaken);
  const opened = current === lastStep ? [...path, ...bestLineFrom(here).slice(1)] : path;
  const anchor = (node) => (node === taken?.parent ? taken : latestChild(node));
  Object.assign(root, { x: isWhole ? MARGIN + spanOf(root) / 2 : Math.max(room, root.width) / 2, y: MARGIN });
  const items = isWhole ? layOutWhole(root) : layOutAlong(opened, room, anchor);
  const right = greatest(items, (item) => item.x + item.width / 2);
  resize(Math.max(2 * root.x, right), greatest(items, (item) => item.y + (item.height ?? 0)) + MARGIN);
  drawTree(items.filter((item) => item === here || hasGrown(item)), { here, path, bestLine, choices });
  // Of these, the last matters most.
  for (const node of [!clicked && here.parent, ...here.children, here, taken]) if (node?.group?.isConnected) reveal(node);
}

function showChoices(choices, formula) {
  const panel = byId("choices");
  const rows = panel.querySelector("tbody");
  panel.hidden = !choices.length;
  byId("formula").textContent = formula;
  rows.replaceChildren();
  for (const { node, visits, mean, bonus, total, isTaken } of choices) {
    const row = rows.insertRow();
    row.className = isTaken ? "taken" : "";
    for (const text of [nodes[node].label, visits, mean, bonus, total]) row.insertCell().textContent = text;
  }
  const taken = rows.querySelector(".taken");
  if (taken) panel.scrollTop = taken.offsetTop + 3 * taken.offsetHeight - panel.clientHeight;
}

// A Monte Carlo tree has no place for a node until a playout reaches it.
function hasGrown(node) {
  return !search.grows || !node.parent || node.now.state !== "waiting";
}

function latestChild(node) {
  return node.children.findLast((child) => child.now.state !== "waiting") ?? node.children[0];
}

function showNode(node) {
  const position = byId("position");
  position.replaceChildren();
  if (node.picture) {
    const { width, height } = pictureSize(node.picture);
    position.setAttribute("viewBox", `-1 -1 ${width + 2} ${height + 2}`);
    position.style.maxHeight = node.picture.kind === "chess" ? "" : `${Math.min(2.5 * height, 200)}px`;
    drawPicture(position, node.picture);
  }
  byId("path").textContent = nameOf(node);
  byId("turn").textContent = node.isOver ? "nobody" : search.sides[node.turn];
  byId("turn").className = node.isOver ? "" : node.turn;
  byId("value").textContent = valueOf(node);
  if (byId("note")) byId("note").textContent = node.now.note ?? (node.now.state === "done" && node.window || "–");
}

function nextCut() {
  return steps.findIndex((step, index) => index > current && step.kind === "cut");
}

// The step after the subtree that the search is in, or about to enter. In Monte Carlo search, the end of a playout.
function stepOver() {
  const later = (test) => steps.findIndex((step, index) => index > current && (test(step) || index === lastStep));
  if (current === lastStep) return current;
  if (search.grows) return later((step) => step.kind !== "select");
  const opening = [steps[current], steps[current + 1]].find((step) => step.kind === "enter" && nodes[step.node].parent);
  return later((step) => !opening || !pathTo(nodes[step.node]).includes(nodes[opening.node]));
}
