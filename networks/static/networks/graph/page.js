// The network page: ties the scope, the drawing and the viewport to the controls and the server.
import { Inspector } from "../inspector.js";
import { asFile, Drawing, shapeOf, WIDTH } from "./drawing.js";
import { COMFORTABLE, Scope } from "./scope.js";
import { Viewport } from "./viewport.js";

const MOST_MATCHES = 12;
const READABLE = 0.28; // the smallest scale at which names can be read
const byId = (id) => document.getElementById(id);
const page = byId("review");
const svg = byId("network");
const addresses = page.dataset;
const scope = new Scope(JSON.parse(byId("network-nodes").textContent));
const drawing = new Drawing(svg.querySelector(".layer"));
const viewport = new Viewport(svg, drawing.layer);
const inspector = new Inspector(page, {
  isGraph: true,
  showBeliefs: () => drawing.show(inspector),
  showSelected: () => drawing.highlight(selected()),
  showsDecisions: () => scope.choices,
  ignores: endsDrag,
});

let layout = null;
let worker = null;
let withDecisions = null; // whether the latest beliefs came with the decisions' utilities

const selected = () => scope.nodes.get(inspector.selected) ?? null;

function endsDrag({ target }) {
  return svg.contains(target) && viewport.wasDragged;
}

// Drawing

function redraw(keepInView) {
  const nodes = [...scope.visible()];
  const position = new Map(nodes.map((node, index) => [node, index]));
  const arcs = nodes.flatMap((node, to) => node.parents.filter((each) => position.has(each)).map((each) => [position.get(each), to]));
  describeScope(nodes.length);
  if (withDecisions !== scope.choices) inspector.propagate();
  withDecisions = scope.choices;
  worker?.terminate();
  worker = new Worker(addresses.worker);
  page.setAttribute("aria-busy", "true");
  worker.onerror = () => {
    page.removeAttribute("aria-busy");
    showToast("This much cannot be laid out at once. Search for a variable to see its neighbourhood.");
  };
  worker.onmessage = ({ data }) => {
    worker.terminate();
    layout = data;
    drawing.draw(nodes, arcs, layout, foldOf);
    drawing.show(inspector);
    drawing.highlight(selected());
    frame(keepInView);
    page.removeAttribute("aria-busy");
  };
  const { width, height } = viewport.box;
  const shapes = nodes.map((node) => ({ height: shapeOf(node).height, outline: node.outline }));
  worker.postMessage({ library: addresses.dagre, nodes: shapes, arcs, nodeWidth: WIDTH, width, height });
}

function frame(node) {
  if (viewport.scaleToFit(layout) >= READABLE) return viewport.fit(layout);
  const { y } = drawing.nodes.get(node)?.place ?? { y: layout.height / 2 };
  const x = layout.width * 0.45 < viewport.box.width ? layout.width / 2 : (drawing.nodes.get(node)?.place.x ?? layout.width / 2);
  viewport.centre({ x, y }, 0.45);
}

function foldOf(node) {
  const size = scope.focus ? 0 : scope.branchSize(node);
  return size && { folded: scope.folded.has(node), size };
}

function describeScope(count) {
  const part = scope.focus ? `Around “${scope.focus.label}”: ` : scope.branch ? `Under “${scope.branch.label}”: ` : "";
  const all = scope.all.length;
  byId("scope").textContent = count === all ? `All ${all.toLocaleString()} nodes.` : `${part}${count.toLocaleString()} of ${all.toLocaleString()} nodes.`;
  const offered = {
    wider: scope.focus && count < all,
    narrower: scope.focus && scope.reach > 1,
    up: scope.branch && !scope.focus,
    overview: scope.root && (scope.focus || scope.branch || count > COMFORTABLE),
    everything: scope.focus || scope.branch || scope.folded.size,
  };
  for (const [action, shown] of Object.entries(offered)) page.querySelector(`.scope [data-action=${action}]`).hidden = !shown;
  for (const box of page.querySelectorAll("[data-layer]")) box.checked = scope[box.dataset.layer];
}

// Selection

function goTo(node) {
  inspector.select(node.id);
  const drawn = drawing.nodes.get(node);
  if (drawn && !scope.focus) viewport.centre(drawn.place, Math.max(viewport.scale, 0.9));
  else focusOn(node);
}

function focusOn(node) {
  Object.assign(scope, { focus: node, reach: 1 });
  scope[["decision", "utility"].includes(node.kind) ? "choices" : "observations"] = true;
  redraw(node);
}

// Controls

const actions = {
  in: () => viewport.zoom(1.4),
  out: () => viewport.zoom(1 / 1.4),
  fit: () => viewport.fit(layout),
  go: goTo,
  focus: focusOn,
  branch(node) {
    scope.showBranch(node);
    redraw(node);
  },
  up: () => actions.branch(scope.branch.heading),
  overview: () => actions.branch(scope.root),
  everything() {
    scope.showEverything();
    redraw(selected());
  },
  wider() {
    scope.reach += 1;
    redraw(scope.focus);
  },
  narrower() {
    scope.reach -= 1;
    redraw(scope.focus);
  },
  expand(_, button) {
    button.setAttribute("aria-pressed", page.classList.toggle("expanded"));
    redraw(selected());
  },
  async export() {
    const styles = await (await fetch(addresses.styles)).text();
    const href = URL.createObjectURL(asFile(svg, layout, styles));
    Object.assign(document.createElement("a"), { href, download: `${addresses.name}.svg` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },
};

page.addEventListener("click", (event) => {
  const { target } = event;
  if (endsDrag(event) || target.closest("[data-state]")) return;
  const holder = target.closest("[data-node]");
  const node = scope.nodes.get(holder?.dataset.node);
  const control = target.closest("[data-action]");
  if (control) {
    event.preventDefault();
    actions[control.dataset.action]?.(node, control); // the inspector has the others
  } else if (target.closest(".fold")) {
    scope.toggleFold(node);
    redraw(node);
  } else if (svg.contains(target)) {
    inspector.select(node?.id ?? null, holder?.dataset.parent);
  }
  if (!target.closest("#search")) byId("matches").hidden = true;
});

svg.addEventListener("dblclick", ({ target }) => {
  const node = scope.nodes.get(target.closest(".node")?.dataset.node);
  if (node && !target.closest(".state, .fold")) actions[node.under.length ? "branch" : "focus"](node);
});

svg.addEventListener("pointerover", ({ target }) => {
  if (!viewport.pointers.size) drawing.highlight(selected(), scope.nodes.get(target.closest(".node")?.dataset.node));
});

page.addEventListener("change", ({ target }) => {
  if (!target.dataset.layer) return;
  scope[target.dataset.layer] = target.checked;
  redraw(selected());
});

byId("search").addEventListener("input", ({ target }) => {
  const found = scope.search(target.value);
  const lines = found.slice(0, MOST_MATCHES).map((node) => {
    const button = document.createElement("button");
    const note = document.createElement("small");
    Object.assign(button.dataset, { action: "go", node: node.id });
    note.textContent = node.heading ? `under ${node.heading.label}` : node.kind;
    button.append(node.label, note);
    return button;
  });
  const rest = document.createElement("p");
  rest.textContent = found.length ? `and ${found.length - lines.length} more` : "Nothing has that name.";
  byId("matches").replaceChildren(...lines, ...(found.length && found.length === lines.length ? [] : [rest]));
  byId("matches").hidden = !target.value.trim();
});

byId("search").addEventListener("keydown", (event) => {
  if (event.key === "Enter") byId("matches").querySelector("button")?.click();
  if (event.key === "Escape") byId("matches").hidden = true;
});

let lastWidth = innerWidth; // a phone changes its height as it scrolls, which is no reason to move the drawing
addEventListener("resize", () => {
  if (layout && innerWidth !== lastWidth) frame(selected());
  lastWidth = innerWidth;
});

inspector.selected = selected()?.id ?? null;
if (selected() && !scope.visible().has(selected())) focusOn(selected());
else redraw(selected());
