// Game positions as SVG.

const SPRITE_SIZE = 45;
const LETTER_WIDTH = 7.3;
const LINE_HEIGHT = 14;
const TEXT_PADDING = 4;

function add(parent, tag, attributes, text) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (text !== undefined) element.textContent = text;
  return parent.appendChild(element);
}

function pictureSize(picture) {
  if (!picture) return { width: 0, height: 0 };
  if (picture.kind === "chess") return { width: 88, height: 88 };
  if (picture.kind === "tictactoe") return { width: 45, height: 45 };
  return {
    width: Math.max(0, ...picture.rows.map((row) => row.length)) * LETTER_WIDTH + 2 * TEXT_PADDING,
    height: picture.rows.length * LINE_HEIGHT + 2 * TEXT_PADDING,
  };
}

// Draws into `group`, with the top left corner at the origin.
function drawPicture(group, picture) {
  const { width, height } = pictureSize(picture);
  if (picture.kind === "text") {
    add(group, "rect", { class: "card", width, height, rx: 3 });
    picture.rows.forEach((row, index) => {
      add(group, "text", { class: "words", x: TEXT_PADDING, y: TEXT_PADDING + (index + 0.5) * LINE_HEIGHT }, row);
    });
    return;
  }
  // Within a board, the unit is one square.
  const side = Math.sqrt(picture.cells.length);
  const board = add(group, "g", { transform: `scale(${width / side})` });
  const corner = (cell) => ({ x: cell % side, y: Math.floor(cell / side) });
  const isChess = picture.kind === "chess";
  (isChess ? drawSquares : drawGrid)(board, side);
  for (const cell of picture.marked) add(board, "rect", { class: "marked", ...corner(cell), width: 1, height: 1 });
  [...picture.cells].forEach((symbol, cell) => {
    if (symbol !== ".") (isChess ? drawPiece : drawMark)(board, symbol, corner(cell));
  });
}

function drawSquares(board, side) {
  add(board, "rect", { class: "light-square", width: side, height: side });
  let outline = "";
  for (let y = 0; y < side; y++) for (let x = 1 - (y % 2); x < side; x += 2) outline += `M${x} ${y}h1v1h-1z`;
  add(board, "path", { class: "dark-square", d: outline });
}

function drawGrid(board, side) {
  add(board, "rect", { class: "card", width: side, height: side, rx: 0.15 });
  add(board, "path", { class: "grid", d: "M1 0v3M2 0v3M0 1h3M0 2h3" });
}

function drawPiece(board, symbol, { x, y }) {
  add(board, "use", { href: `#piece-${symbol}`, transform: `translate(${x} ${y}) scale(${1 / SPRITE_SIZE})` });
}

function drawMark(board, symbol, { x, y }) {
  if (symbol === "X") add(board, "path", { class: "mark", d: `M${x + 0.27} ${y + 0.27}l.46 .46m0 -.46l-.46 .46` });
  else add(board, "circle", { class: "mark", cx: x + 0.5, cy: y + 0.5, r: 0.26 });
}
