// The keyboard, and the buttons under the board.

// Beside those of the view that is open.
const EVERYWHERE_KEYS = {};

// Left and right move through the game even from a field, unless there is something in it to move through.
function belongsTo(field, key) {
  if (field.matches("#typed:placeholder-shown")) return !/^(Arrow|Home|End)/.test(key);
  if (field.matches("#games, #found *, #search:placeholder-shown")) return !/^Arrow(Left|Right)/.test(key);
  return field.matches("input, select, textarea, dialog *, [popover] *");
}

function onKey(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const action = state.view?.keys?.[key] ?? EVERYWHERE_KEYS[key];
  if (!action || belongsTo(event.target, key) || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
}

function listenToControls() {
  for (const [id, action] of Object.entries(STEPS)) byId(id).addEventListener("click", () => action());
  document.addEventListener("keydown", onKey);
  listenToGraph();
}
