// The matrix page: beliefs beside the causes, evidence under the observations, and moving by keyboard.
import { Inspector } from "./inspector.js";

const page = document.getElementById("matrix-page");
const table = document.getElementById("matrix");
const statesByColumn = new Map(JSON.parse(document.getElementById("column-states").textContent));
const rows = [...page.querySelectorAll("tr[data-node]")];
const columns = [...page.querySelectorAll("th.column")];
const inspector = new Inspector(page, { showBeliefs, showSelected });

// The cells of each column, which the table does not give directly because empty cells are merged.
const cellsByColumn = columns.map(() => []);
const placeOf = new Map();
for (const row of rows) {
  let place = -2; // after the name and the belief comes column 0
  for (const cell of row.cells) {
    const link = cell.querySelector("a");
    if (link) placeOf.set(link, place);
    if (link && place >= 0) cellsByColumn[place].push(link);
    place += cell.colSpan;
  }
}
columns.forEach((column, place) => {
  for (const control of column.children) placeOf.set(control, place);
});

function showBeliefs() {
  const findings = new Map(inspector.findings.map((finding) => [finding.id, finding]));
  for (const row of rows) {
    const [share, text] = inspector.figuresOf(row.dataset.node)[row.dataset.position] ?? [];
    if (text === undefined) continue;
    const belief = row.querySelector(".belief");
    belief.textContent = text;
    belief.style.setProperty("--share", `${100 * share}%`);
    row.classList.toggle("impossible", text === "0%");
    row.classList.toggle("observed", findings.has(row.dataset.node));
  }
  columns.forEach((column, place) => {
    const finding = findings.get(column.dataset.node);
    const button = column.querySelector("button");
    button.textContent = finding ? [...finding.stateLabel][0] : "";
    button.title = finding?.label ?? "Set evidence";
    button.setAttribute("aria-pressed", Boolean(finding));
    button.setAttribute("aria-description", finding?.label ?? "");
    for (const element of [column, ...cellsByColumn[place]]) element.classList.toggle("observed", Boolean(finding));
  });
  page.removeAttribute("aria-busy");
}

function showSelected() {
  for (const line of [...rows, ...columns]) line.classList.toggle("selected", line.dataset.node === inspector.selected);
}

// Each click sets the next state, and the one after the last removes the evidence.
function cycleEvidence(id) {
  const states = statesByColumn.get(id);
  const answer = inspector.wanted.get(id);
  const present = states.includes(answer) ? answer : inspector.states.get(id);
  inspector.set(id, states[inspector.wanted.has(id) ? states.indexOf(present) + 1 : 0]);
}

page.addEventListener("click", (event) => {
  const control = event.target.closest("#matrix :is(a, button), [data-action=go]");
  if (!control || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const { node, parent } = control.closest("[data-node]").dataset;
  if (control.dataset.action === "cycle") return cycleEvidence(node);
  inspector.select(node, parent);
  if (table?.contains(control)) control.scrollIntoView({ block: "nearest", inline: "nearest" });
});

// Pointing at a cell lights up its column's name. The style sheet does the same for its row.
function trace({ target }) {
  const place = placeOf.get(target);
  columns.forEach((column, each) => column.classList.toggle("traced", each === place));
}

// The table is one stop for the Tab key, and the arrow keys move within it.
const lines = [
  columns.map((column) => column.querySelector("a")),
  columns.map((column) => column.querySelector("button")),
  ...rows.map((row) => [...row.querySelectorAll("a")]),
].filter((line) => line.length);

function neighbourOf(control, key) {
  const number = lines.findIndex((line) => line.includes(control));
  const line = lines[number];
  if (key === "ArrowLeft") return line[line.indexOf(control) - 1];
  if (key === "ArrowRight") return line[line.indexOf(control) + 1];
  const next = lines[number + { ArrowUp: -1, ArrowDown: 1 }[key]];
  const distance = (other) => Math.abs(placeOf.get(other) - placeOf.get(control));
  return next?.reduce((nearest, other) => (distance(other) < distance(nearest) ? other : nearest));
}

function makeTabStop(stop) {
  for (const control of table.querySelectorAll("a, button")) control.tabIndex = control === stop ? 0 : -1;
}

if (table) {
  makeTabStop(rows[0].querySelector("a"));
  table.addEventListener("pointerover", trace);
  table.addEventListener("focusin", (event) => {
    makeTabStop(event.target);
    trace(event);
  });
  table.addEventListener("keydown", (event) => {
    if (!event.key.startsWith("Arrow")) return;
    event.preventDefault();
    neighbourOf(event.target, event.key)?.focus();
  });
}

inspector.propagate();
