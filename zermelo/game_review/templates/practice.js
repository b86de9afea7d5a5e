// Practice: the positions before the player's faults, one after another, with the answer hidden.

const SIDES = { both: "Both sides", white: "White", black: "Black" };

// For each position that has been answered or given up: whether it was solved without being shown.
const results = new Map();

function puzzlesFor(side) {
  return listings.flatMap((listing) => listing.puzzles
    .filter(([, toMove]) => side === "both" || side === toMove)
    .map(([ply]) => ({ game: listing.number, ply, practise: side })));
}

// Starts at the first position that is not behind the one on the board.
function practise(side = "both") {
  const { game, ply } = here(), puzzles = puzzlesFor(side);
  const from = ply - (isFault(state.at) && !state.practice ? 1 : 0);
  const first = puzzles.find((each) => each.game > game || (each.game === game && each.ply >= from)) ?? puzzles[0];
  if (first) return visit(first);
  visit(here());
  say(`There is nothing to practise: ${side === "both" ? "these games have" : `${capital(side)} made`} no fault.`);
}

function pose(position, side) {
  const puzzles = puzzlesFor(side);
  const index = puzzles.findIndex(({ game, ply }) => game === state.game.listing.number && ply === position.ply);
  if (index < 0) return null;
  state.flipped = sideToMove(position) === "black";
  return {
    position, side, puzzles, index, isHidden: true,
    reveal(isSolved = false) {
      this.isHidden = false;
      if (!results.has(position)) results.set(position, isSolved);
    },
    solve() {
      this.reveal(true);
    },
  };
}

function showAnswer() {
  if (!state.practice) return;
  state.practice.reveal();
  show(state.practice.position);
}

function nextPuzzle(by) {
  const { puzzles, index } = state.practice ?? {};
  if (puzzles?.[index + by]) visit(puzzles[index + by]);
}

function taskParts({ position, isHidden }) {
  const fault = position.next;
  return [
    html("h2", {}, `${capital(sideToMove(position))} to move`),
    html("p", {}, "The game went ", html("b", { class: fault.verdict }, numbered(fault), fault.mark), isHidden ? ". Find a better move." : `. ${fault.advice}`),
    !isHidden && betterLine(fault),
  ];
}

// Only a reason about what the move allows is given: one about what it misses is the answer.
function attemptParts(at, { position, isHidden }) {
  const attempt = at.owner ?? at;
  if (isHidden) {
    const words = attempt.previous !== position ? [] : [attempt.isOfGame ? "That is the move of the game." : "Not good enough.", attempt.drawback ?? "There is a better move."];
    return [headingOf(at), html("p", { class: "advice" }, words.join(" ")), replyLine(attempt)];
  }
  const isAnswer = at.kind === "tried" && at.previous === position && !isFault(at);
  return [isAnswer && html("p", { class: "praise" }, at.verdict === "good" ? "✓ Good enough." : "✓ Correct."), verdictParts(at)];
}

function practiceParts(at) {
  const { practice } = state, { position, puzzles, index, side, isHidden } = practice;
  const button = (id, words, title, click, isPrimary) => html("button", { id, title, click, class: isPrimary ? "primary" : undefined }, words);
  const solved = [...results.values()].filter(Boolean).length, isLast = index === puzzles.length - 1;
  const sides = Object.entries(SIDES).map(([value, name]) => html("option", { value, selected: value === side ? "" : undefined }, name));
  return [
    html("p", { class: "progress" }, html("span", { class: "faint" }, `Position ${index + 1} of ${puzzles.length}`, results.size > 0 && `, solved ${solved} of ${results.size}`),
      !state.game.listing.side && html("select", { id: "side", "aria-label": "Whose faults", change: (event) => practise(event.target.value) }, sides)),
    at === position ? taskParts(practice) : attemptParts(at, practice),
    html("p", { class: "actions" },
      at !== position && button("again", "Try again", "Back to the position (Home)", () => go(position), isHidden),
      isHidden && button("answer", "Show answer", "Show the engine's move (A)", showAnswer),
      index > 0 && button("previous", "Previous", "The position before (Up)", () => nextPuzzle(-1)),
      !isLast && button("next", isHidden ? "Skip" : "Next", "The next position (Down)", () => nextPuzzle(1), !isHidden),
      isLast && !isHidden && button("finish", "That was the last: finish", "Back to the review (Esc)", ACTIONS.leave, true)),
  ];
}

Object.assign(ACTIONS, { pose, practise: () => (state.practice ? ACTIONS.leave() : practise()) });
for (const [key, action] of Object.entries({
  ArrowDown: () => nextPuzzle(1), ArrowUp: () => nextPuzzle(-1), Home: () => go(state.practice.position), a: showAnswer,
})) {
  const otherwise = BOARD_KEYS[key];
  BOARD_KEYS[key] = () => (state.practice ? action() : otherwise?.());
}
