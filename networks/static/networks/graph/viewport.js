// Pan and zoom by mouse, touch and keyboard.

const NEAR = 0.62; // below this the bars cannot be read, and nodes show only their names
const MARGIN = 16;
const STEPS = { ArrowLeft: [80, 0], ArrowRight: [-80, 0], ArrowUp: [0, 80], ArrowDown: [0, -80] };

export class Viewport {
  constructor(svg, layer) {
    Object.assign(this, { svg, layer, x: 0, y: 0, scale: 1, pointers: new Map(), dragged: 0 });
    svg.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    svg.addEventListener("pointerdown", (event) => this.onPress(event));
    svg.addEventListener("pointermove", (event) => this.onMove(event));
    svg.addEventListener("keydown", (event) => this.onKey(event));
    for (const name of ["pointerup", "pointercancel"]) window.addEventListener(name, (event) => this.pointers.delete(event.pointerId));
  }

  get box() {
    return this.svg.getBoundingClientRect();
  }

  get wasDragged() {
    return this.dragged > 5;
  }

  set(x, y, scale) {
    Object.assign(this, { x, y, scale });
    this.layer.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
    this.svg.classList.toggle("distant", scale < NEAR);
  }

  scaleToFit({ width, height }) {
    return Math.min(1.2, (this.box.width - 2 * MARGIN) / width, (this.box.height - 2 * MARGIN) / height);
  }

  fit(layout) {
    this.centre({ x: layout.width / 2, y: layout.height / 2 }, this.scaleToFit(layout));
  }

  centre({ x, y }, scale) {
    this.set(this.box.width / 2 - x * scale, this.box.height / 2 - y * scale, scale);
  }

  zoom(factor, x = this.box.width / 2, y = this.box.height / 2) {
    const scale = Math.min(3, Math.max(0.01, this.scale * factor));
    this.set(x - ((x - this.x) * scale) / this.scale, y - ((y - this.y) * scale) / this.scale, scale);
  }

  onWheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    this.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), event.clientX - this.box.left, event.clientY - this.box.top);
  }

  onPress(event) {
    if (event.button) return;
    if (!this.pointers.size) this.dragged = 0;
    this.pointers.set(event.pointerId, event);
  }

  onMove(event) {
    const last = this.pointers.get(event.pointerId);
    if (!last) return;
    const other = [...this.pointers.values()].find((each) => each !== last);
    const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
    this.pointers.set(event.pointerId, event);
    this.dragged += Math.hypot(dx, dy);
    if (this.wasDragged) this.svg.setPointerCapture(event.pointerId);
    if (!other) return this.set(this.x + dx, this.y + dy, this.scale);
    const apart = (point) => Math.hypot(point.clientX - other.clientX, point.clientY - other.clientY) || 1;
    this.zoom(apart(event) / apart(last), other.clientX - this.box.left, other.clientY - this.box.top);
  }

  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const step = STEPS[event.key], factor = { "+": 1.25, "=": 1.25, "-": 0.8 }[event.key];
    if (step) this.set(this.x + step[0], this.y + step[1], this.scale);
    if (factor) this.zoom(factor);
    if (step || factor) event.preventDefault();
  }
}
