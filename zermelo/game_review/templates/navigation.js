// Moving about: the buttons, the keys and the address. Another game or view is a new entry in the browser's history,
// and another move rewrites the current one.

// Browsers ignore or refuse a flood of changes to the address.
const ADDRESS_BURST = 30;
const ADDRESS_REST_MS = 400;

const report = byId("report");
let addressTimer = null;
let addressChanges = 0;
let reportScroll = 0;

function show(position) {
  Object.assign(state, { at: position, picked: null });
  state.game.place = position.ply;
  drawBoard();
  drawVerdict();
  markMove();
  const isAside = position.kind !== "game";
  byId("first").disabled = !position.previous || Boolean(state.practice);
  byId("last").disabled = (!position.next && !isAside) || Boolean(state.practice);
  byId("back").disabled = !neighbour(-1);
  byId("forward").disabled = !neighbour(1);
  byId("fault").hidden = isAside || Boolean(state.practice);
  byId("leave").hidden = !byId("fault").hidden;
  byId("leave").textContent = state.practice ? "Stop" : "Back to game";
  document.dispatchEvent(new Event("shown"));
}

// In practice, the game itself stands still.
function neighbour(direction) {
  const { at, practice } = state;
  if (practice && at === practice.position) return direction > 0 && !practice.isHidden ? at.next.better[0] : undefined;
  return direction > 0 ? at.next : at.previous;
}

function go(position) {
  if (!position) return;
  show(position);
  if (++addressChanges <= ADDRESS_BURST) rewriteAddress();
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => {
    if (addressChanges > ADDRESS_BURST) rewriteAddress();
    addressChanges = 0;
  }, ADDRESS_REST_MS);
}

function goToPly(ply) {
  if (!state.practice) go(state.game.positions[Math.max(0, Math.min(ply, lastPly()))]);
}

function goToNext(wanted, direction = 1) {
  const count = state.game.positions.length;
  for (let distance = 1; distance <= count; distance++) {
    const ply = (state.at.ply + direction * distance + count) % count;
    if (wanted(state.game.positions[ply])) return goToPly(ply);
  }
}

function flip() {
  state.flipped = !state.flipped;
  drawPlayers();
  drawBoard();
}

function openGame(listing) {
  if (state.game?.listing === listing) return;
  const game = (state.game = gameOf(listing));
  state.at = null;
  if (listing.side) state.flipped = listing.side === "black";
  for (const field of ["title", "result", "opening", "occasion"]) byId(field).textContent = game[field];
  byId("fault").disabled = !game.positions.some(isFault);
  drawGraph();
  drawMoves();
}

// The address

const isReportOpen = () => document.body.classList.contains("reporting");
const here = () => ({ game: state.game.listing.number, ply: state.at.ply });

function rewriteAddress() {
  if (state.practice || isReportOpen() || location.protocol === "about:") return;
  history.replaceState(null, "", `#${new URLSearchParams(here())}`);
}

function visit(place) {
  rewriteAddress();
  if (location.protocol !== "about:") history.pushState(null, "", `#${new URLSearchParams(place)}`);
  arrive(new URLSearchParams(place));
}

function arrive(place) {
  const listing = listings.find(({ number }) => number === Number(place.get("game"))) ?? ((report && state.game?.listing) || listings[0]);
  const [wasReporting, isReporting] = [isReportOpen(), Boolean(report) && !place.has("game")];
  openGame(listing);
  const ply = place.has("game") ? parseInt(place.get("ply")) || 0 : report ? state.game.place : 0;
  const position = state.game.positions[Math.max(0, Math.min(ply, lastPly()))];
  state.practice = place.has("practise") ? ACTIONS.pose(position, place.get("practise")) : null;
  document.body.classList.toggle("practising", Boolean(state.practice));
  document.body.classList.toggle("reporting", isReporting);
  byId("games").selectedIndex = listings.indexOf(listing);
  if (report) byId("to-report").textContent = isReporting ? "Board" : "Report";
  document.title = isReporting ? report.querySelector("h1").textContent : `${state.game.title} · Review`;
  drawPlayers();
  show(position);
  if (isReporting !== wasReporting) scrollTo(0, isReporting ? reportScroll : 0);
}

// A page with an engine behind it replaces `practise` and `pose`.
const ACTIONS = {
  first: () => goToPly(0),
  back: () => go(neighbour(-1)),
  forward: () => go(neighbour(1)),
  last: () => goToPly(lastPly()),
  fault: () => goToNext(isFault),
  leave: () => (state.practice ? visit(here()) : goToPly(state.at.ply)),
  flip,
  "to-report": () => report && visit(isReportOpen() ? here() : { view: "report" }),
  practise: () => {
    if (isReportOpen()) visit(here());
    byId("offer").focus();
  },
  pose: () => null,
};
const nextGame = (by) => () => choose(listings[listings.indexOf(state.game.listing) + by]);
const PAGE_KEYS = { "/": () => byId("search").focus(), r: ACTIONS["to-report"], p: () => ACTIONS.practise() };
const BOARD_KEYS = {
  Home: ACTIONS.first, ArrowLeft: ACTIONS.back, ArrowRight: ACTIONS.forward, End: ACTIONS.last,
  ArrowDown: ACTIONS.fault, ArrowUp: () => goToNext(isFault, -1), Escape: ACTIONS.leave, f: flip,
  PageDown: nextGame(1), PageUp: nextGame(-1),
};

// Left and right always move through the game, unless there is text to move through.
function belongsTo(field, key) {
  if (!field.matches("input, select, #found *")) return false;
  if (field.matches("input:not(:placeholder-shown)")) return true;
  return !(field.id === "typed" ? /^(Arrow|Home|End)/ : /^Arrow(Left|Right)/).test(key);
}

function onKey(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const action = PAGE_KEYS[key] ?? (!isReportOpen() && BOARD_KEYS[key]);
  if (!action || belongsTo(event.target, key) || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
}

function start() {
  if (report) byId("game").after(report);
  for (const id of Object.keys(ACTIONS)) byId(id)?.addEventListener("click", () => ACTIONS[id]());
  if (byId("offer")) byId("board").addEventListener("click", () => byId("offer").focus({ preventScroll: true }));
  document.addEventListener("keydown", onKey);
  listenToGraph();
  listGames();
  const readAddress = () => arrive(new URLSearchParams(location.hash.slice(1)));
  addEventListener("popstate", readAddress);
  // A browser that comes back to the page puts its own idea of the choice into the list.
  addEventListener("pageshow", () => (byId("games").selectedIndex = listings.indexOf(state.game.listing)));
  addEventListener("scroll", () => isReportOpen() && (reportScroll = scrollY));
  readAddress();
}
