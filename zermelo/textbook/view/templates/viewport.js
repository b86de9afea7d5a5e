// Zoom and pan. The smallest text in the tree is 12 units, so only Fit goes below a scale of 1.

const READABLE_SCALE = 1;
const LARGEST_FIT = 1.6;
const LARGEST_SCALE = 4;
const ZOOM_STEP = 1.25;
const WHEEL_PER_ZOOM_STEP = 100;
const DRAG_THRESHOLD = 4;
const SCROLLBAR = 16;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

class Viewport {
  constructor(stage, svg) {
    Object.assign(this, { stage, svg, chosenScale: null, wasFitted: false });
    this.listenForDrags();
    this.listenForPinches();
  }

  get room() {
    return { width: this.stage.offsetWidth - SCROLLBAR, height: this.stage.offsetHeight - SCROLLBAR };
  }

  // Until the reader zooms, the tree is as large as fits.
  resize(width = this.width, height = this.height) {
    const fit = Math.min(this.room.width / width, this.room.height / height, LARGEST_FIT);
    const smallestScale = this.wasFitted ? Math.min(fit, READABLE_SCALE) : READABLE_SCALE;
    const scale = this.chosenScale ?? Math.max(fit, smallestScale);
    Object.assign(this, { width, height, scale, smallestScale });
    this.stage.classList.toggle("zoomed", this.chosenScale !== null);
    this.svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    Object.assign(this.svg.style, { width: `${width * scale}px`, height: `${height * scale}px` });
    byId("zoom-out").ariaDisabled = scale <= smallestScale;
    byId("zoom-in").ariaDisabled = scale >= LARGEST_SCALE;
  }

  // The part of the tree at (x, y) in the window stays there.
  zoomAt(factor, x, y) {
    const before = this.svg.getBoundingClientRect();
    const scale = clamp(this.scale * factor, Math.min(this.smallestScale, this.scale), LARGEST_SCALE);
    const growth = scale / this.scale;
    if (growth === 1) return;
    this.chosenScale = scale;
    this.resize();
    const after = this.svg.getBoundingClientRect();
    this.stage.scrollBy(after.x + (x - before.x) * growth - x, after.y + (y - before.y) * growth - y);
  }

  // About the middle of what shows of the tree. If `element` is in view, it stays in view.
  zoom(factor, element) {
    const [tree, stage] = [this.svg.getBoundingClientRect(), this.stage.getBoundingClientRect()];
    const middle = (start, end) => (Math.max(tree[start], stage[start]) + Math.min(tree[end], stage[end])) / 2;
    const wasInView = this.distanceTo(element, 0).every((pixels) => Math.abs(pixels) < 1);
    this.zoomAt(factor, middle("left", "right"), middle("top", "bottom"));
    if (wasInView) this.reveal(element);
  }

  reveal(element) {
    this.stage.scrollBy(...this.distanceTo(element, MARGIN * this.scale));
  }

  // The shortest scroll, right and down, that shows `element` with a margin round it.
  distanceTo(element, margin) {
    const { clientWidth, clientHeight } = this.stage;
    const [box, { x, y }] = [element.getBoundingClientRect(), this.stage.getBoundingClientRect()];
    return [
      clamp(0, box.right + margin - x - clientWidth, box.left - margin - x),
      clamp(0, box.bottom + margin - y - clientHeight, box.top - margin - y),
    ];
  }

  // Fingers scroll the stage by themselves.
  listenForDrags() {
    const { stage, svg } = this;
    let start = null;
    svg.addEventListener("pointerdown", (event) => {
      if (event.pointerType !== "mouse" || event.button) return;
      start = { x: event.clientX, y: event.clientY, left: stage.scrollLeft, top: stage.scrollTop };
    });
    stage.addEventListener("pointermove", (event) => {
      if (!start || !event.buttons) return (start = null);
      const [right, down] = [event.clientX - start.x, event.clientY - start.y];
      // Once the pointer is captured, letting go is no click on a node.
      if (Math.hypot(right, down) > DRAG_THRESHOLD) svg.setPointerCapture(event.pointerId);
      stage.scrollTo(start.left - right, start.top - down);
    });
  }

  listenForPinches() {
    const { stage } = this;
    const spread = ([a, b]) => b && Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    let last;
    stage.addEventListener("touchstart", (event) => (last = spread(event.touches)), { passive: true });
    stage.addEventListener("touchmove", (event) => {
      const [[a, b], now] = [event.touches, spread(event.touches)];
      if (last && now) this.zoomAt(now / last, (a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2);
      last = now;
    }, { passive: true });
    // A pinch on a touchpad comes as the wheel with Ctrl.
    stage.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoomAt(ZOOM_STEP ** (-event.deltaY / WHEEL_PER_ZOOM_STEP), event.clientX, event.clientY);
    }, { passive: false });
  }
}
