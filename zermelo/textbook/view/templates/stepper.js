// Moves through the steps of the search, and keeps the page in line with the current one.

const PLAY_INTERVAL_MS = 900;
const PAGE_OF_STEPS = 10;
const WIDEST_WHOLE_TREE = 1400;
const SMALLEST_SCALE = 0.72;
const LARGEST_SCALE = 1.5;
const SCROLLBAR = 16;

const byId = (id) => document.getElementById(id);
const search = JSON.parse(byId("search").textContent);
const { nodes, steps } = search;
const lastStep = steps.length - 1;
const stage = byId("stage");

// A parent comes before its children.
nodes.forEach((node, id) => {
  node.id = id;
  node.ply = node.parent ? node.parent.ply + 1 : 0;
  node.children = node.children.map((child) => nodes[child]);
  for (const child of node.children) child.parent = node;
});
const drawing = new Drawing(byId("tree"), nodes, steps);

let current = 0;
let clicked = null;
let timer = null;

// Going back is going forward from the start: no step has to know how to undo itself.
function goTo(step) {
  current = Math.min(Math.max(step, 0), lastStep);
  clicked = null;
  for (const node of nodes) node.now = { state: "waiting" };
  for (const { changes } of steps.slice(0, current + 1)) {
    for (const [id, change] of changes) Object.assign(nodes[id].now, change);
  }
  show();
}

function pathTo(node) {
  return node.parent ? [...pathTo(node.parent), node] : [node];
}

function bestLineFrom(node) {
  const best = nodes[node.now.best];
  return best ? [node, ...bestLineFrom(best)] : [node];
}

function show() {
  const step = steps[current];
  const here = clicked ?? nodes[step.node];
  const path = pathTo(here);
  const bestLine = bestLineFrom(path[0]);
  showTree(here, path, bestLine);
  showNode(here, path);

  byId("story").textContent = step.text;
  byId("story").className = step.kind;
  byId("slider").value = current;
  byId("counter").textContent = `${current + 1} of ${steps.length}`;
  const line = current === lastStep ? search.line : bestLine.slice(1).map((node) => node.label);
  byId("line").textContent = line.join(" → ") || "none yet";
  const longestBar = Math.max(search.minimaxLeaves, steps[lastStep].leaves);
  byId("leaves").textContent = step.leaves.toLocaleString("en");
  byId("leaves-bar").style.width = `${(100 * step.leaves) / longestBar}%`;
  byId("minimax-bar").style.width = `${(100 * search.minimaxLeaves) / longestBar}%`;
  const atStart = current === 0;
  const atEnd = current === lastStep;
  const idle = { first: atStart, back: atStart, forward: atEnd, last: atEnd, "next-cut": nextCut() < 0 };
  for (const [id, isIdle] of Object.entries(idle)) byId(id).setAttribute("aria-disabled", isIdle);
}

function showTree(here, path, bestLine) {
  const room = stage.offsetWidth - SCROLLBAR;
  const headroom = (parseFloat(getComputedStyle(stage).maxHeight) || stage.offsetHeight) - SCROLLBAR;
  const isWhole = subtreeWidth(path[0]) <= Math.max(WIDEST_WHOLE_TREE, room);
  const wholeWidth = subtreeWidth(path[0]) + 2 * MARGIN;
  const fit = Math.min(headroom / drawing.fullHeight, isWhole ? Math.min(room / wholeWidth, LARGEST_SCALE) : 1);
  const scale = Math.max(fit, SMALLEST_SCALE);

  const opened = current === lastStep ? [...path, ...bestLineFrom(here).slice(1)] : path;
  const { places, stubs } = isWhole ? layOutWhole(path[0]) : layOutAlong(opened, room / scale, latestChild);
  const placed = [...places];
  const width = Math.max(isWhole ? wholeWidth : room / scale, ...placed.map(([node, x]) => x + node.width / 2));
  const height = Math.max(...placed.map(([node]) => drawing.top(node) + drawing.height(node))) + MARGIN;
  for (const [node] of placed) if (!hasGrown(node) && node !== here) places.delete(node);

  const svg = byId("tree");
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.setAttribute("width", width * scale);
  svg.setAttribute("height", height * scale);
  drawing.draw({ places, stubs: stubs.filter((stub) => hasGrown(stub.next.parent)), here, path, bestLine: new Set(bestLine) });
  const middle = drawing.top(here) + drawing.rowHeight / 2;
  bringIntoView("scrollLeft", places.get(here) * scale, here.width * scale, stage.clientWidth);
  bringIntoView("scrollTop", middle * scale, drawing.rowHeight * scale, stage.clientHeight);
}

// A Monte Carlo tree has no place for a node until a playout reaches it.
function hasGrown(node) {
  return !search.grows || !node.parent || node.now.state !== "waiting";
}

function latestChild(node) {
  return node.children.findLast((child) => child.now.state !== "waiting") ?? node.children[0];
}

function bringIntoView(scroll, centre, size, room) {
  if (centre - size < stage[scroll] || centre + size > stage[scroll] + room) stage[scroll] = centre - room / 2;
}

function showNode(node, path) {
  const position = byId("position");
  position.replaceChildren();
  if (node.picture) {
    const { width, height } = pictureSize(node.picture);
    position.setAttribute("viewBox", `-1 -1 ${width + 2} ${height + 2}`);
    position.style.maxHeight = node.picture.kind === "chess" ? "" : `${Math.min(3 * height, 240)}px`;
    drawPicture(position, node.picture);
  }
  byId("path").textContent = path.slice(1).map((each) => each.label).join(" → ") || "the root";
  byId("turn").textContent = node.isOver ? "nobody" : search.sides[node.turn];
  byId("turn").className = node.isOver ? "" : node.turn;
  const unknown = { waiting: "not reached yet", open: "not known yet", cut: "cut, never read" }[node.now.state];
  const soFar = node.now.state === "open" ? " so far" : "";
  byId("value").textContent = node.now.value === undefined ? unknown : node.now.value + soFar;
  if (byId("note")) byId("note").textContent = node.now.note ?? (node.now.state === "done" && node.window || "–");
}

function nextCut() {
  return steps.findIndex((step, index) => index > current && step.kind === "cut");
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function playOrPause() {
  if (timer) return pause();
  if (current === lastStep) goTo(0);
  byId("play").textContent = "Pause";
  timer = setInterval(() => {
    goTo(current + 1);
    if (current === lastStep) pause();
  }, PLAY_INTERVAL_MS);
}

const jump = (where) => () => {
  pause();
  goTo(where());
};
const actions = {
  first: jump(() => 0),
  back: jump(() => current - 1),
  forward: jump(() => current + 1),
  last: jump(() => lastStep),
  "next-cut": jump(() => (nextCut() < 0 ? current : nextCut())),
  play: playOrPause,
};
const keys = {
  Home: actions.first,
  ArrowLeft: actions.back,
  ArrowRight: actions.forward,
  End: actions.last,
  PageUp: jump(() => current - PAGE_OF_STEPS),
  PageDown: jump(() => current + PAGE_OF_STEPS),
  c: actions["next-cut"],
  p: actions.play,
};

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
byId("slider").max = lastStep;
byId("slider").addEventListener("input", jump(() => Number(byId("slider").value)));
document.addEventListener("keydown", (event) => {
  const action = keys[event.key] ?? keys[event.key.toLowerCase()];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
byId("tree").addEventListener("click", (event) => {
  const target = event.target.closest("[data-id]");
  if (!target) return;
  pause();
  clicked = nodes[target.dataset.id];
  show();
});
addEventListener("resize", show);
goTo(0);
