// The clocks beside the players. They only show: the server keeps the time, and says when a flag has fallen.

const TICK_MS = 100;
const TENTHS_BELOW = 10; // seconds
const SHORT_OF_TIME = 20; // seconds

let clockTimer = null;

function clockText(seconds) {
  if (seconds < TENTHS_BELOW) return `0:0${(Math.floor(seconds * 10) / 10).toFixed(1)}`;
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const padded = (number) => String(number).padStart(2, "0");
  return hours ? `${hours}:${padded(minutes)}:${padded(rest)}` : `${minutes}:${padded(rest)}`;
}

function secondsLeft({ clocks, turn, heardAt }, side) {
  return Math.max(0, clocks[side] - (side === turn ? (performance.now() - heardAt) / 1000 : 0));
}

function clockOf(told, side) {
  const left = secondsLeft(told, side), kinds = ["clock", side === told.turn && "running", left < SHORT_OF_TIME && "short"];
  return html("span", { id: `${side}-clock`, class: kinds.filter(Boolean).join(" "), role: "timer" }, clockText(left));
}

const stopClocks = () => clearInterval(clockTimer);

function runClocks(told, onFlag) {
  stopClocks();
  if (!told.clocks || !told.turn) return;
  clockTimer = setInterval(() => {
    byId(`${told.turn}-clock`).replaceWith(clockOf(told, told.turn));
    if (secondsLeft(told, told.turn) > 0) return;
    stopClocks();
    onFlag();
  }, TICK_MS);
}
