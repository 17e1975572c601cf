// The network page: ties the scope, the drawing and the viewport to the controls and the server.
import { asFile, Drawing, shapeOf, WIDTH } from "./drawing.js";
import { COMFORTABLE, Scope } from "./scope.js";
import { Viewport } from "./viewport.js";

const MOST_MATCHES = 12;
const READABLE = 0.28; // the smallest scale at which names can be read
const byId = (id) => document.getElementById(id);
const page = byId("review"), svg = byId("network"), addresses = page.dataset;
const given = JSON.parse(byId("network-data").textContent);
const scope = new Scope(given.nodes);
const drawing = new Drawing(svg.querySelector(".layer"));
const viewport = new Viewport(svg, drawing.layer);

let evidence = new Map(given.evidence), accepted = new Map(), figures = {};
let selected = null, layout = null, worker = null, asking = null, withDecisions = null;

// Drawing

function redraw(keepInView) {
  const nodes = [...scope.visible()];
  const position = new Map(nodes.map((node, index) => [node, index]));
  const arcs = nodes.flatMap((node, to) => node.parents.filter((each) => position.has(each)).map((each) => [position.get(each), to]));
  describeScope(nodes.length);
  if (withDecisions !== scope.choices) propagate();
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
    drawing.show(figures, accepted);
    drawing.highlight(selected);
    frame(keepInView);
    page.removeAttribute("aria-busy");
  };
  const { width, height } = viewport.box, shapes = nodes.map((node) => ({ height: shapeOf(node).height, outline: node.outline }));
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

function select(node, parent) {
  if (node !== selected) byId("details").replaceChildren();
  selected = node;
  drawing.highlight(node);
  byId("findings").hidden = Boolean(node);
  byId("details").hidden = !node;
  keepInAddress();
  if (!node) return;
  const query = evidenceQuery(accepted);
  query.set("id", node.id);
  if (parent) query.set("arc", parent);
  htmx.ajax("GET", `${addresses.details}?${query}`, { source: "#details", target: "#details" }).catch(() => {}); // base.js reports it
}

function goTo(node) {
  select(node);
  const drawn = drawing.nodes.get(node);
  if (drawn && !scope.focus) viewport.centre(drawn.place, Math.max(viewport.scale, 0.9));
  else focusOn(node);
}

function focusOn(node) {
  Object.assign(scope, { focus: node, reach: 1 });
  scope[["decision", "utility"].includes(node.kind) ? "choices" : "observations"] = true;
  redraw(node);
}

// Evidence

const evidenceQuery = (answers) => new URLSearchParams([...answers].map(([id, state]) => ["e", `${id}=${state}`]));

function toggleEvidence(id, state) {
  if (evidence.get(id) === state) evidence.delete(id);
  else evidence.set(id, state);
  propagate();
}

async function propagate() {
  asking?.abort();
  withDecisions = scope.choices;
  const { signal } = (asking = new AbortController());
  try {
    const response = await fetch(`${addresses.beliefs}?${evidenceQuery(evidence)}${withDecisions ? "&decisions" : ""}`, { signal, headers: { "HX-Request": "true" } });
    if (!response.ok) throw new Error(response.status < 500 ? await response.text() : "The server could not do that. Try again.");
    const result = await response.json();
    if (result.key !== given.key) throw new Error("The model has changed since this page was loaded. Reload to see it.");
    [figures, accepted] = [result.figures, new Map(evidence)];
    byId("sampled").hidden = result.exact;
  } catch (error) {
    if (signal.aborted) return;
    showToast(error.message);
    evidence = new Map(accepted);
  }
  drawing.show(figures, accepted);
  listEvidence();
  select(selected);
}

function listEvidence() {
  const chips = [...accepted].map(([id, state]) => {
    const node = scope.nodes.get(id), chip = document.createElement("button");
    chip.className = "chip";
    chip.textContent = `${node.label}: ${node.states.find(([each]) => each === state)[1]}`;
    chip.title = "Remove this evidence";
    Object.assign(chip.dataset, { node: id, state });
    return chip;
  });
  byId("chips").replaceChildren(...chips);
  for (const element of page.querySelectorAll("[data-with-evidence]")) element.hidden = !accepted.size;
  byId("no-evidence").hidden = Boolean(accepted.size);
}

function keepInAddress() {
  const query = evidenceQuery(accepted);
  for (const link of document.querySelectorAll("a[data-keeps-evidence]")) link.search = query;
  if (selected) query.set("id", selected.id);
  history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
}

// Controls

const actions = {
  in: () => viewport.zoom(1.4),
  out: () => viewport.zoom(1 / 1.4),
  fit: () => viewport.fit(layout),
  close: () => select(null),
  go: goTo,
  focus: focusOn,
  branch: (node) => (scope.showBranch(node), redraw(node)),
  up: () => actions.branch(scope.branch.heading),
  overview: () => actions.branch(scope.root),
  everything: () => (scope.showEverything(), redraw(selected)),
  wider: () => (scope.reach++, redraw(scope.focus)),
  narrower: () => (scope.reach--, redraw(scope.focus)),
  clear: () => (evidence.clear(), propagate()),
  expand(_, button) {
    button.setAttribute("aria-pressed", page.classList.toggle("expanded"));
    redraw(selected);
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
  if (svg.contains(target) && viewport.wasDragged) return;
  const holder = target.closest("[data-node]"), node = scope.nodes.get(holder?.dataset.node);
  const control = target.closest("[data-action]"), state = target.closest("[data-state]");
  if (control || state) event.preventDefault();
  if (control) actions[control.dataset.action](node, control);
  else if (state) toggleEvidence(node.id, state.dataset.state);
  else if (target.closest(".fold")) scope.toggleFold(node), redraw(node);
  else if (svg.contains(target)) select(node ?? null, holder?.dataset.parent);
  if (!target.closest("#search")) byId("matches").hidden = true;
});

svg.addEventListener("dblclick", ({ target }) => {
  const node = scope.nodes.get(target.closest(".node")?.dataset.node);
  if (node && !target.closest(".state, .fold")) actions[node.under.length ? "branch" : "focus"](node);
});

svg.addEventListener("pointerover", ({ target }) => {
  if (!viewport.pointers.size) drawing.highlight(selected, scope.nodes.get(target.closest(".node")?.dataset.node));
});

page.addEventListener("change", ({ target }) => {
  if (!target.dataset.layer) return;
  scope[target.dataset.layer] = target.checked;
  redraw(selected);
});

byId("details").addEventListener("htmx:afterSettle", ({ target }) => target.querySelector(".chosen, .notice")?.scrollIntoView({ block: "nearest" }));

byId("search").addEventListener("input", ({ target }) => {
  const found = scope.search(target.value);
  const lines = found.slice(0, MOST_MATCHES).map((node) => {
    const button = document.createElement("button"), note = document.createElement("small");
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
  if (layout && innerWidth !== lastWidth) frame(selected);
  lastWidth = innerWidth;
});

selected = scope.nodes.get(new URLSearchParams(location.search).get("id")) ?? null;
if (selected && !scope.visible().has(selected)) focusOn(selected);
else redraw(selected);
