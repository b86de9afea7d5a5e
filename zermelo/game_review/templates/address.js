// The views of the page, and the address that names one. Another game or view is a new entry in the browser's history,
// and another move rewrites the current one.
//
// A view has `open(place)`, and may have `keys`, `close()` and `place()`, which gives the address of what it shows.
// An element with `data-views` shows only in those views.

const VIEWS = {};

// Browsers ignore or refuse a flood of changes to the address.
const ADDRESS_BURST = 30;
const ADDRESS_REST_MS = 400;

const address = { timer: null, changes: 0, arrivals: 0, isOpen: false, scrolls: {} };

// The last move of the game on the way to the position, and the moves from there.
function placeOnBoard() {
  const path = pathTo(state.at), ply = path.findLastIndex((position) => position.kind === "game");
  const line = path.slice(ply + 1).map((move) => move.uci).join("-");
  return line ? { ply, line } : { ply };
}

function showPlace(place) {
  const start = positionAt(parseInt(place.get("ply")) || 0);
  show(follow(start, place.get("line")?.split("-") ?? []) ?? start);
}

function rewriteAddress() {
  if (!address.isOpen || !state.view.place || location.protocol === "about:") return;
  history.replaceState(null, "", `#${new URLSearchParams(state.view.place())}`);
}

function noteAddress() {
  if (++address.changes <= ADDRESS_BURST) rewriteAddress();
  clearTimeout(address.timer);
  address.timer = setTimeout(() => {
    if (address.changes > ADDRESS_BURST) rewriteAddress();
    address.changes = 0;
  }, ADDRESS_REST_MS);
}

function visit(place) {
  rewriteAddress();
  if (location.protocol !== "about:") history.pushState(null, "", `#${new URLSearchParams(place)}`);
  return arrive(new URLSearchParams(place));
}

// A view may first `load(place)` what it shows. The old view stays until that has come. What is loaded may be a
// `redirect` to another view, with the `problem` that caused it.
async function arrive(place) {
  const arrival = ++address.arrivals, asked = place.has("game") ? "game" : place.get("view");
  const name = Object.hasOwn(VIEWS, asked) ? asked : homeView(), view = VIEWS[name];
  let loaded;
  address.isOpen = false;
  document.body.ariaBusy = true;
  try {
    loaded = view.load && (await view.load(place));
  } catch (error) {
    if (arrival !== address.arrivals) return;
    if (!state.view && name !== homeView()) await arrive(new URLSearchParams());
    document.body.ariaBusy = false;
    return notify(error.message);
  }
  if (arrival !== address.arrivals) return;
  if (loaded?.redirect) return arrive(new URLSearchParams({ view: loaded.redirect })).then(() => notify(loaded.problem ?? ""));
  const isAnother = view !== state.view;
  // Firefox would carry the old view's scrolling over to the new one, whatever is asked for afterwards.
  if (isAnother) scrollTo(0, 0);
  state.view?.close?.();
  clearTimeout(playingTimer);
  state.view = view;
  document.body.dataset.view = name;
  for (const part of document.querySelectorAll("[data-views]")) part.toggleAttribute("data-away", !part.dataset.views.split(" ").includes(name));
  notify("");
  view.open(place, loaded);
  address.isOpen = true;
  document.body.ariaBusy = false;
  if (isAnother) scrollTo(0, view.card ? 0 : (address.scrolls[name] ?? 0));
  document.dispatchEvent(new Event("arrived"));
}

function listenToAddress() {
  const read = () => arrive(new URLSearchParams(location.hash.slice(1)));
  addEventListener("popstate", read);
  addEventListener("scroll", () => (address.scrolls[document.body.dataset.view] = scrollY));
  read();
}
