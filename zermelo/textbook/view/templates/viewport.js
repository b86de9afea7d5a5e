// Zoom and pan. The smallest text in the tree is 12 units, so a scale of 1 is the least that can be read.

const SMALLEST_SCALE = 1;
const LARGEST_FIT = 1.6;
const LARGEST_SCALE = 4;
const ZOOM_STEP = 1.25;
const WHEEL_PER_ZOOM_STEP = 100;
const DRAG_THRESHOLD = 4;
const SCROLLBAR = 16;

class Viewport {
  constructor(stage, svg, redraw) {
    Object.assign(this, { stage, svg, redraw, scale: SMALLEST_SCALE, chosenScale: null });
    this.listenForDrags();
    this.listenForPinches();
  }

  get room() {
    return { width: this.stage.offsetWidth - SCROLLBAR, height: this.stage.offsetHeight - SCROLLBAR };
  }

  // Until the reader zooms, the tree is as large as fits.
  fit(width, height) {
    const fit = Math.min(this.room.width / width, this.room.height / height, LARGEST_FIT);
    this.scale = this.chosenScale ?? Math.max(fit, SMALLEST_SCALE);
  }

  // Without a factor, back to what fits.
  zoom(factor) {
    this.chosenScale = factor ? Math.min(Math.max(this.scale * factor, SMALLEST_SCALE), LARGEST_SCALE) : null;
    this.redraw();
  }

  resize(width, height) {
    this.svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.svg.setAttribute("width", Math.ceil(width * this.scale));
    this.svg.setAttribute("height", Math.ceil(height * this.scale));
  }

  // Scrolls no further than it must to show each box in turn, so the last one matters most.
  follow(boxes) {
    const { stage, scale } = this;
    for (const { left, right, top, bottom } of boxes) {
      stage.scrollLeft = Math.min(Math.max(stage.scrollLeft, right * scale - stage.clientWidth), left * scale);
      stage.scrollTop = Math.min(Math.max(stage.scrollTop, bottom * scale - stage.clientHeight), top * scale);
    }
  }

  // Fingers scroll the stage by themselves.
  listenForDrags() {
    const { stage, svg } = this;
    let grip = null;
    svg.addEventListener("pointerdown", (event) => {
      if (event.pointerType !== "mouse" || event.button) return;
      grip = { x: event.clientX, y: event.clientY, left: stage.scrollLeft, top: stage.scrollTop };
    });
    svg.addEventListener("pointermove", (event) => {
      if (!grip || !event.buttons) return (grip = null);
      const [right, down] = [event.clientX - grip.x, event.clientY - grip.y];
      // Once the pointer is captured, letting go is no click on a node.
      if (Math.hypot(right, down) > DRAG_THRESHOLD) svg.setPointerCapture(event.pointerId);
      stage.scrollTo(grip.left - right, grip.top - down);
    });
  }

  listenForPinches() {
    const { stage } = this;
    const spread = ({ touches: [a, b] }) => b && Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    let last;
    stage.addEventListener("touchstart", (event) => (last = spread(event)), { passive: true });
    stage.addEventListener("touchmove", (event) => {
      const now = spread(event);
      if (last && now) this.zoom(now / last);
      last = now;
    }, { passive: true });
    // A pinch on a touchpad comes as the wheel with Ctrl.
    stage.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoom(ZOOM_STEP ** (-event.deltaY / WHEEL_PER_ZOOM_STEP));
    }, { passive: false });
  }
}
