// Where the nodes go. A layout returns what is in view, each with the x of its centre and the y of its top.

const MARGIN = 14;
const STUB_WIDTH = 48;

const widthOf = (item) => item.width;
const spanOf = (node) => (node.span ??= Math.max(node.width, total(node.children, spanOf)));

function placeRow(row, parent, left, roomFor) {
  for (const item of row) {
    Object.assign(item, { x: left + roomFor(item) / 2, y: parent.y + rowHeight });
    left += roomFor(item);
  }
  return row;
}

// Every node, with each parent centred over its subtree.
function layOutWhole(node) {
  const row = placeRow(node.children, node, node.x - total(node.children, spanOf) / 2, spanOf);
  return [node, ...row.flatMap(layOutWhole)];
}

// Only the children of the nodes on `path`, and of a long row only the page with `anchor(parent)` in it.
// So the work of drawing does not grow with the tree.
function layOutAlong(path, room, anchor) {
  const rows = path.flatMap((parent, index) => {
    const row = pageOf(parent.children, path[index + 1] ?? anchor(parent), room - 2 * MARGIN);
    const width = total(row, widthOf);
    return placeRow(row, parent, Math.max(Math.min(parent.x - width / 2, room - MARGIN - width), MARGIN), widthOf);
  });
  return [path[0], ...rows];
}

// Rows are cut into fixed pages, so that they do not slide at every step. A stub stands for the rest on each side.
function pageOf(row, wanted, room) {
  if (total(row, widthOf) <= room) return row;
  const size = Math.max(1, Math.floor((room - 2 * STUB_WIDTH) / greatest(row, widthOf)));
  const start = Math.floor(row.indexOf(wanted) / size) * size;
  const [before, after] = [row.slice(0, start).filter(hasGrown), row.slice(start + size).filter(hasGrown)];
  const stub = (next, text) => (next ? [{ isStub: true, next, text, width: STUB_WIDTH }] : []);
  const page = row.slice(start, start + size);
  return [...stub(before.at(-1), `‹ ${before.length}`), ...page, ...stub(after[0], `${after.length} ›`)];
}
