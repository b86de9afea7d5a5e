// Zoom and pan. The smallest text in the tree is 12 units, so only Fit goes below a scale of 1.

const LARGEST_FIT = 1.6;
const LARGEST_SCALE = 4;
const ZOOM_STEP = 1.25;
const WHEEL_PER_ZOOM_STEP = 100;
const DRAG_THRESHOLD = 4;
const SCROLLBAR = 16;

const [stage, tree] = [byId("stage"), byId("tree")];
const viewport = { chosenScale: null, wasFitted: false };

// Until the reader zooms, the tree is as large as fits.
function resize(width = viewport.width, height = viewport.height) {
  const fit = Math.min((stage.offsetWidth - SCROLLBAR) / width, (stage.offsetHeight - SCROLLBAR) / height, LARGEST_FIT);
  const smallestScale = viewport.wasFitted ? Math.min(fit, 1) : 1;
  const scale = viewport.chosenScale ?? Math.max(fit, smallestScale);
  Object.assign(viewport, { width, height, scale, smallestScale });
  stage.classList.toggle("zoomed", viewport.chosenScale !== null);
  tree.setAttribute("viewBox", `0 0 ${width} ${height}`);
  Object.assign(tree.style, { width: `${width * scale}px`, height: `${height * scale}px` });
  byId("zoom-out").ariaDisabled = scale <= smallestScale;
  byId("zoom-in").ariaDisabled = scale >= LARGEST_SCALE;
}

// The part of the tree at (x, y) in the window stays there.
function zoomAt(factor, x, y) {
  const [before, { scale, smallestScale }] = [tree.getBoundingClientRect(), viewport];
  const growth = clamp(factor, Math.min(smallestScale / scale, 1), LARGEST_SCALE / scale);
  if (growth === 1) return;
  viewport.chosenScale = scale * growth;
  resize();
  const after = tree.getBoundingClientRect();
  stage.scrollBy(after.x + (x - before.x) * growth - x, after.y + (y - before.y) * growth - y);
}

// About the middle of what shows of the tree. If the marked node is in view, it stays in view.
function zoom(factor) {
  const [inner, outer] = [tree.getBoundingClientRect(), stage.getBoundingClientRect()];
  const middle = (start, end) => (Math.max(inner[start], outer[start]) + Math.min(inner[end], outer[end])) / 2;
  const wasInView = distanceTo(marked(), 0).every((pixels) => Math.abs(pixels) < 1);
  zoomAt(factor, middle("left", "right"), middle("top", "bottom"));
  if (wasInView) reveal(marked());
}

function reveal(node) {
  stage.scrollBy(...distanceTo(node, MARGIN * viewport.scale));
}

// The shortest scroll, right and down, that shows a node with a margin round it.
function distanceTo(node, margin) {
  const [box, { x, y }] = [node.group.getBoundingClientRect(), stage.getBoundingClientRect()];
  return [
    clamp(0, box.right + margin - x - stage.clientWidth, box.left - margin - x),
    clamp(0, box.bottom + margin - y - stage.clientHeight, box.top - margin - y),
  ];
}

// The mouse drags the tree. Fingers scroll the stage by themselves.
let grip = null;
tree.addEventListener("pointerdown", ({ pointerType, x, y }) => {
  if (pointerType === "mouse") grip = { x, y, left: stage.scrollLeft, top: stage.scrollTop };
});
stage.addEventListener("pointermove", ({ buttons, pointerId, x, y }) => {
  if (!grip || buttons !== 1) return (grip = null);
  // Once the pointer is captured, letting go is no click on a node.
  if (Math.hypot(x - grip.x, y - grip.y) > DRAG_THRESHOLD) tree.setPointerCapture(pointerId);
  stage.scrollTo(grip.left + grip.x - x, grip.top + grip.y - y);
});

let lastSpread;
function pinch({ type, touches: [a, b] }) {
  const spread = b && Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  if (type === "touchmove" && lastSpread && spread) {
    zoomAt(spread / lastSpread, (a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2);
  }
  lastSpread = spread;
}
for (const type of ["touchstart", "touchmove"]) stage.addEventListener(type, pinch, { passive: true });

// A pinch on a touchpad comes as the wheel with Ctrl.
stage.addEventListener("wheel", (event) => {
  if (!event.ctrlKey) return;
  event.preventDefault();
  zoomAt(ZOOM_STEP ** (-event.deltaY / WHEEL_PER_ZOOM_STEP), event.x, event.y);
}, { passive: false });
