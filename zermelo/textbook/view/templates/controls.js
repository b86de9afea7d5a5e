// The buttons, the keys and the address.

const PLAY_INTERVAL_MS = 1200;
const PAGE_OF_STEPS = 10;
// Browsers ignore or refuse a flood of changes to the address.
const ADDRESS_BURST = 30;
const ADDRESS_REST_MS = 400;

let timer = null;
let addressTimer = null;
let addressChanges = 0;

function go(step) {
  goTo(step);
  if (++addressChanges <= ADDRESS_BURST) writeAddress();
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => {
    if (addressChanges > ADDRESS_BURST) writeAddress();
    addressChanges = 0;
  }, ADDRESS_REST_MS);
}

// A page that a notebook or a slide embeds has no address of its own.
function writeAddress() {
  if (location.protocol !== "about:") history.replaceState(null, "", `#step=${current + 1}`);
}

function readAddress() {
  pause();
  goTo((parseInt(new URLSearchParams(location.hash.slice(1)).get("step")) || 1) - 1);
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function play() {
  clearInterval(timer);
  if (current === lastStep) go(0);
  byId("play").textContent = "Pause";
  timer = setInterval(() => {
    go(current + 1);
    if (current === lastStep) pause();
  }, PLAY_INTERVAL_MS / byId("speed").value);
}

function changeSpeed(by) {
  const speed = byId("speed");
  speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + by, 0), speed.length - 1);
  if (timer) play();
}

const marked = () => clicked ?? nodes[steps[current].node];
const jump = (where) => () => {
  pause();
  go(where());
};
const look = (where) => async () => {
  pause();
  await unfold(marked());
  await lookAt(where(marked()));
};
const sibling = (by) => (node) => {
  const row = node.parent?.children.filter(hasGrown) ?? [];
  return row[row.indexOf(node) + by];
};
const actions = {
  first: jump(() => 0),
  back: jump(() => current - 1),
  forward: jump(() => current + 1),
  over: jump(stepOver),
  last: jump(() => lastStep),
  "next-cut": jump(() => (nextCut() < 0 ? current : nextCut())),
  play: () => (timer ? pause() : play()),
  "zoom-in": () => viewport.zoom(ZOOM_STEP),
  "zoom-out": () => viewport.zoom(1 / ZOOM_STEP),
  "zoom-fit": () => viewport.zoom(),
};
const keys = {
  Home: actions.first,
  ArrowLeft: actions.back,
  ArrowRight: actions.forward,
  End: actions.last,
  PageUp: jump(() => current - PAGE_OF_STEPS),
  PageDown: jump(() => current + PAGE_OF_STEPS),
  o: actions.over,
  c: actions["next-cut"],
  p: actions.play,
  s: () => changeSpeed(-1),
  f: () => changeSpeed(1),
  "+": actions["zoom-in"],
  "=": actions["zoom-in"],
  "-": actions["zoom-out"],
  0: actions["zoom-fit"],
  Escape: jump(() => current),
};
const shiftedKeys = {
  ArrowUp: look((node) => node.parent),
  ArrowDown: look((node) => node.children.find(hasGrown)),
  ArrowLeft: look(sibling(-1)),
  ArrowRight: look(sibling(1)),
};

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
byId("speed").addEventListener("change", () => changeSpeed(0));
byId("slider").max = lastStep;
byId("slider").addEventListener("input", jump(() => Number(byId("slider").value)));
document.addEventListener("keydown", (event) => {
  const action = (event.shiftKey && shiftedKeys[event.key]) || (keys[event.key] ?? keys[event.key.toLowerCase()]);
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
byId("tree").addEventListener("click", (event) => {
  const target = event.target.closest("[data-id]");
  if (target) look(() => nodes[target.dataset.id])();
});
addEventListener("resize", show);
addEventListener("hashchange", readAddress);
readAddress();
