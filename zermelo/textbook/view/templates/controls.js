// The buttons, the keys and the address.

const PLAY_INTERVAL_MS = 1200;
// Browsers ignore more than 200 changes of the address in ten seconds. This rate is above that of the fastest play.
const ADDRESS_INTERVAL_MS = 65;
const ADDRESS_BURST = 30;

let timer = null;
let addressTimer = null;
let addressDue = 0;
let lastAction = Promise.resolve();

// A fold takes a moment to open. Whatever the reader does meanwhile waits, so that it acts on the result.
function inTurn(action) {
  lastAction = lastAction.then(action).catch(reportError);
}

function go(step) {
  goTo(step);
  // A page that a notebook or a slide embeds has no address of its own.
  if (location.protocol !== "about:") writeAddress();
}

function writeAddress() {
  clearTimeout(addressTimer);
  addressDue = Math.max(addressDue, performance.now() - ADDRESS_BURST * ADDRESS_INTERVAL_MS);
  if (addressDue > performance.now()) return (addressTimer = setTimeout(writeAddress, ADDRESS_INTERVAL_MS));
  addressDue += ADDRESS_INTERVAL_MS;
  history.replaceState(null, "", `#step=${current + 1}`);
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
    if (current + 1 >= lastStep) pause();
    go(current + 1);
  }, PLAY_INTERVAL_MS / byId("speed").value);
}

function changeSpeed(by) {
  const speed = byId("speed");
  speed.selectedIndex = clamp(speed.selectedIndex + by, 0, speed.length - 1);
  if (timer) play();
}

function fit() {
  Object.assign(viewport, { chosenScale: null, wasFitted: true });
  show();
}

const jump = (where) => () => {
  pause();
  go(where());
};
// Marks a node other than the step's own, and opens it.
const look = (where) => async () => {
  pause();
  await unfold(marked());
  const node = where(marked()) ?? clicked;
  if (node) await unfold(node);
  clicked = node;
  show();
};
const sibling = (by) => (node) => {
  const row = node.parent?.children.filter(hasGrown) ?? [];
  return row[row.indexOf(node) + by];
};

// Each action, with the id of its button and its keys. A presenter's clicker sends Page Up and Page Down.
const actions = [
  [jump(() => 0), "first", "Home"],
  [jump(() => current - 1), "back", "ArrowLeft", "PageUp"],
  [jump(() => current + 1), "forward", "ArrowRight", "PageDown"],
  [jump(stepOver), "over", "o"],
  [jump(() => lastStep), "last", "End"],
  [jump(() => Math.max(nextCut(), current)), "next-cut", "c"],
  [() => (timer ? pause() : play()), "play", "p"],
  [() => zoom(ZOOM_STEP), "zoom-in", "+", "="],
  [() => zoom(1 / ZOOM_STEP), "zoom-out", "-"],
  [fit, "zoom-fit", "0"],
  [() => changeSpeed(-1), null, "s"],
  [() => changeSpeed(1), null, "f"],
  [jump(() => current), null, "Escape"],
  [jump(() => current - 10), null, "Shift+PageUp"],
  [jump(() => current + 10), null, "Shift+PageDown"],
  [look((node) => node.parent), null, "Shift+ArrowUp"],
  [look((node) => node.children.find(hasGrown)), null, "Shift+ArrowDown"],
  [look(sibling(-1)), null, "Shift+ArrowLeft"],
  [look(sibling(1)), null, "Shift+ArrowRight"],
];
const actionsByKey = new Map(actions.flatMap(([action, , ...keys]) => keys.map((key) => [key.toLowerCase(), action])));

for (const [action, id] of actions) byId(id)?.addEventListener("click", () => inTurn(action));
byId("speed").addEventListener("change", () => changeSpeed(0));
byId("slider").addEventListener("input", ({ target: { value } }) => inTurn(jump(() => Number(value))));
document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const action = (event.shiftKey && actionsByKey.get(`shift+${key}`)) || actionsByKey.get(key);
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  inTurn(action);
});
tree.addEventListener("click", (event) => {
  const target = event.target.closest("[data-id]");
  if (target) inTurn(look(() => nodes[target.dataset.id]));
});
addEventListener("resize", show);
addEventListener("hashchange", () => inTurn(readAddress));
readAddress();
