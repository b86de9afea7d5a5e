// Where the nodes go. `places` maps each node in view to the x of its centre; its ply gives its row.

const MARGIN = 14;
const STUB_WIDTH = 48;

function subtreeWidth(node) {
  node.span ??= Math.max(node.width, sum(node.children.map(subtreeWidth)));
  return node.span;
}

function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

// Every node, with each parent centred over its children.
function layOutWhole(root) {
  const places = new Map();
  function place(node, left) {
    let x = left + (subtreeWidth(node) - sum(node.children.map(subtreeWidth))) / 2;
    for (const child of node.children) {
      place(child, x);
      x += subtreeWidth(child);
    }
    const ends = [node.children[0], node.children.at(-1)].map((child) => places.get(child));
    const centre = node.children.length ? sum(ends) / 2 : left + node.width / 2;
    places.set(node, clamp(centre, left + node.width / 2, left + subtreeWidth(node) - node.width / 2));
  }
  place(root, MARGIN);
  return { places, stubs: [], width: subtreeWidth(root) + 2 * MARGIN };
}

// Only the children of the nodes on `path`, and of a long row only the page with `anchor(parent)` in it.
// So the work of drawing does not grow with the tree. A stub stands for the rest of a row, on one side.
function layOutAlong(path, room, anchor, isShown) {
  let width = Math.max(room, path[0].width);
  const places = new Map([[path[0], width / 2]]);
  const stubs = [];
  path.forEach((parent, index) => {
    const { children } = parent;
    if (!children.length) return;
    const [start, end] = pageOf(children, path[index + 1] ?? anchor(parent), room - 2 * MARGIN);
    const [before, after] = [children.slice(0, start).filter(isShown), children.slice(end).filter(isShown)];
    const row = [
      ...(start > 0 ? [{ width: STUB_WIDTH, text: `‹ ${before.length}`, next: before.at(-1) }] : []),
      ...children.slice(start, end),
      ...(end < children.length ? [{ width: STUB_WIDTH, text: `${after.length} ›`, next: after[0] }] : []),
    ];
    let x = Math.max(Math.min(places.get(parent) - widthOf(row) / 2, room - MARGIN - widthOf(row)), MARGIN);
    for (const item of row) {
      if (item.parent) places.set(item, x + item.width / 2);
      else if (item.next) stubs.push({ ...item, x: x + item.width / 2 });
      x += item.width;
    }
    width = Math.max(width, x);
  });
  return { places, stubs, width };
}

function widthOf(row) {
  return sum(row.map((item) => item.width));
}

// Rows are cut into fixed pages, so that they do not slide at every step.
function pageOf(row, wanted, room) {
  if (widthOf(row) <= room) return [0, row.length];
  for (let start = 0, end = 1; ; start = end++) {
    while (end < row.length && widthOf(row.slice(start, end + 1)) <= room - 2 * STUB_WIDTH) end++;
    if (row.indexOf(wanted) < end) return [start, end];
  }
}
