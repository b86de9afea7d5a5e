// Making elements. Text from a PGN reaches the page only as text nodes and attribute values, never as markup.

const byId = (id) => document.getElementById(id);

// A function is a listener. An attribute that is false or undefined is left out, and so is such a child.
function filled(node, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

// The keyboard's focus stays on the element with the same id, if there is one.
function refill(node, ...children) {
  const focused = node.contains(document.activeElement) && document.activeElement.id;
  node.replaceChildren();
  filled(node, {}, children);
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS(byId("board").namespaceURI, tag), attributes, children);

const capital = (word) => word[0].toUpperCase() + word.slice(1);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

// For users' text inside a longer string, so that a right-to-left script does not reorder what stands beside it.
function isolated(text) {
  return /[\u0590-\uffff]/.test(text) ? `\u2068${text.replace(/[\u202a-\u202e\u2066-\u2069]/g, "")}\u2069` : text;
}

const titleOf = ({ white, black }) => `${isolated(white)} - ${isolated(black)}`;

// A message above whatever view is open. It goes when the view changes.
function notify(words) {
  byId("notice").textContent = words;
  if (words) byId("notice").scrollIntoView({ block: "nearest" });
}
