// The outline. Each edit shows at once; the server is then told where the row has ended up.
import { arrange, rows } from "./rows.js";
import { save, saveText } from "./saving.js";
import { asked, leaveEditor, onKeys, onTools, openCause, openComments, refresh, setFolded, toggleFold, view } from "./editor.js";

const INDENT_PX = 26;
const AT_THE_END = "*";
let current = rows.firstElementChild;

const depthOf = (row) => Number(row?.dataset.depth ?? 0);
const nameOf = (row) => row.querySelector(".name");
const isDraft = (row) => "draft" in row.dataset;

function branchOf(row) {
  const branch = [row];
  while (depthOf(branch.at(-1).nextElementSibling) > depthOf(row)) branch.push(branch.at(-1).nextElementSibling);
  return branch;
}

// The row's heading, and the cause that it follows there.
function placeOf(row) {
  let [heading, after] = [row.previousElementSibling, null];
  for (; heading && depthOf(heading) >= depthOf(row); heading = heading.previousElementSibling) {
    if (depthOf(heading) === depthOf(row)) after ??= heading;
  }
  return { heading, after };
}

function placeFields({ heading, after }) {
  setFolded(heading?.dataset.key, false);
  const last = heading && "shut" in heading.dataset;
  return { heading: heading?.dataset.key ?? "", after: after?.dataset.key ?? (after || last ? AT_THE_END : "") };
}

function focus(row) {
  if (!row) return;
  const name = nameOf(row);
  name.focus();
  name.setSelectionRange(name.value.length, name.value.length);
}

function addCauses(place, text, row) {
  function added({ key, count }) {
    if (!key) return;
    view.more += count;
    if (row) row.dataset.key = key;
  }
  save("add", () => ({ ...placeFields(place), text }), { typed: text, then: added });
}

function commit(row) {
  const name = nameOf(row);
  const [seen, value] = [name.defaultValue, name.value.split(/\s+/).join(" ").trim()];
  if (name.value === seen) return;
  name.defaultValue = value || seen;
  if (name.value !== name.defaultValue) name.value = name.defaultValue;
  if (!value || value === seen) return;
  if (!isDraft(row)) return saveText(row, "name", value, seen);
  delete row.dataset.draft;
  addCauses(placeOf(row), value, row);
}

function addRow(row) {
  commit(row);
  if (isDraft(row)) return outdent(row);
  const draft = document.getElementById("new-row").content.firstElementChild.cloneNode(true);
  draft.dataset.depth = depthOf(row) + (depthOf(row) === 0 || branchOf(row).length > 1 ? 1 : 0);
  row.after(draft);
  focus(draft);
}

// Put the row and all under it after `previous`, at a depth.
function move(branch, previous, depth) {
  const [row, shift] = [branch[0], depth - depthOf(branch[0])];
  const others = [...rows.children].filter((other) => !branch.includes(other));
  for (const part of branch) part.dataset.depth = depthOf(part) + shift;
  arrange(others.toSpliced(others.indexOf(previous) + 1, 0, ...branch));
  row.scrollIntoView({ block: "nearest" });
  const place = placeOf(row);
  if (!isDraft(row)) save("move", () => ({ cause: row.dataset.key, ...placeFields(place) }));
}

function indent(row) {
  if (placeOf(row).after) move(branchOf(row), row.previousElementSibling, depthOf(row) + 1);
}

function outdent(row) {
  if (depthOf(row) < 2) return;
  const branch = branchOf(row);
  const previous = branchOf(placeOf(row).heading).findLast((other) => !branch.includes(other));
  move(branch, previous, depthOf(row) - 1);
}

function moveUp(row) {
  const { after } = placeOf(row);
  if (after) move(branchOf(row), after.previousElementSibling, depthOf(row));
}

function moveDown(row) {
  const next = branchOf(row).at(-1).nextElementSibling;
  if (next && depthOf(next) === depthOf(row)) move(branchOf(row), branchOf(next).at(-1), depthOf(row));
}

function remove(row) {
  if (depthOf(row) === 0) return showToast("The overall problem cannot be deleted. You can rename it.");
  const branch = branchOf(row);
  nameOf(row).value = nameOf(row).defaultValue;
  if (!isDraft(row)) save("delete", () => ({ cause: row.dataset.key }));
  focus(row.previousElementSibling);
  for (const part of isDraft(row) ? [row] : branch) part.remove();
}

function setMark(row, value) {
  row.dataset.mark = value;
  for (const select of row.querySelectorAll("select")) select.value = value;
  save("set", () => ({ cause: row.dataset.key, field: "mark", value }));
}

function nextMark(row) {
  const mark = row.dataset.mark ?? (branchOf(row).length > 1 ? "abstract" : "+");
  setMark(row, { abstract: "+", "+": "-", "-": "abstract" }[mark]);
}

// For what needs a cause that exists, and so first saves the one that is being typed.
const saved = (action) => (row) => {
  commit(row);
  if (!isDraft(row)) action(row);
};

const actions = {
  add: addRow,
  indent,
  outdent,
  up: moveUp,
  down: moveDown,
  delete: remove,
  mark: saved(nextMark),
  open: saved(openCause),
  merge: saved((row) => openCause(row, "merge/")),
  comment: saved((row) => openComments(row, "name")),
};

function currentRow() {
  return current?.isConnected ? current : rows.firstElementChild;
}

const onCurrent = Object.fromEntries(Object.entries(actions).map(([name, act]) => [name, () => void (currentRow() && act(currentRow()))]));
onTools(onCurrent);

rows.addEventListener("keydown", (event) => {
  if (!event.target.matches(".name")) return;
  const [name, row] = [event.target, event.target.parentElement];
  onKeys(event, {
    Enter: onCurrent.add,
    Tab: onCurrent.indent,
    "Shift+Tab": onCurrent.outdent,
    "Alt+ArrowUp": onCurrent.up,
    "Alt+ArrowDown": onCurrent.down,
    "Ctrl+Shift+Backspace": onCurrent.delete,
    "Alt+KeyM": onCurrent.mark,
    "Alt+KeyC": onCurrent.comment,
    "Alt+Enter": onCurrent.open,
    "Alt+KeyO": () => toggleFold(row),
    ArrowUp: () => focus(row.previousElementSibling),
    ArrowDown: () => focus(row.nextElementSibling),
    Backspace: () => isDraft(row) && !name.value && !event.repeat && remove(row),
    Escape: leaveEditor,
  });
});

rows.addEventListener("focusin", ({ target }) => {
  current?.classList.remove("current");
  current = target.closest("li");
  current.classList.add("current");
});

rows.addEventListener("focusout", ({ target }) => {
  if (!target.matches(".name") || !document.hasFocus()) return;
  const row = target.parentElement;
  commit(row);
  if (isDraft(row)) queueMicrotask(() => row.contains(document.activeElement) || row.remove());
});

rows.addEventListener("change", ({ target }) => target.matches("select") && setMark(target.closest("li"), target.value));

rows.addEventListener("paste", (event) => {
  const [text, row] = [event.clipboardData.getData("text"), event.target.closest("li")];
  if (!text.trim().includes("\n")) return;
  event.preventDefault();
  commit(row);
  addCauses(isDraft(row) ? placeOf(row) : { heading: row, after: branchOf(row).findLast((other) => depthOf(other) === depthOf(row) + 1) }, text);
  if (isDraft(row)) remove(row);
});

// Up and down chooses the place, and sideways the depth.
let dragged, startX;
Sortable.create(rows, {
  handle: ".grip span",
  forceFallback: true,
  fallbackTolerance: 3,
  onChoose: ({ originalEvent }) => (startX = originalEvent.clientX),
  onStart({ item }) {
    view.held = true;
    dragged = branchOf(item);
    for (const part of dragged.slice(1)) part.remove();
  },
  onMove: ({ related, willInsertAfter }) => depthOf(related) > 0 || willInsertAfter,
  onEnd({ item, originalEvent }) {
    view.held = false;
    const previous = item.previousElementSibling;
    if (!previous) return refresh();
    const sideways = Math.trunc((originalEvent.clientX - startX) / INDENT_PX) || 0;
    const shallowest = Math.max(1, depthOf(item.nextElementSibling));
    move(dragged, previous, Math.min(depthOf(previous) + 1, Math.max(shallowest, depthOf(item) + sideways)));
  },
});

if (asked.has("at")) focus([...rows.children].find((row) => row.dataset.key === asked.get("at")));
else if (rows.children.length === 1 && !asked.get("q")) addRow(current);
