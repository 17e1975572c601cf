// Moving around the table, and the editor that opens in a cell.
import { addEntry, holdsText, paste, removeEntry, setText, textOf } from "./cells.js";
import { rows } from "./rows.js";
import { asked, leaveEditor, onKeys, onTools, openCause, openComments, toggleFold } from "./editor.js";
import { closeSuggestions, onPick, picked, step, suggest } from "./suggestions.js";

const shelf = document.getElementById("editors");
const [entryEditor, textEditor] = shelf.children;
const [input, kinds, textarea] = ["input", "select", "textarea"].map((tag) => shelf.querySelector(tag));
let current = null;
let editing = null; // the cell that has the editor, and the text that it had then

const cellOf = (element) => element.closest?.("[data-column]");
const kind = () => ({ kind: kinds.value.split(" ")[0], workaround: kinds.value.includes("workaround") });

function makeCurrent(cell) {
  if (current) current.tabIndex = -1;
  current = cell;
  if (cell) cell.tabIndex = 0;
}

function open(cell) {
  if (editing?.cell === cell) return (holdsText(cell) ? textarea : input).focus();
  close();
  const label = `${cell.dataset.label ?? "Name"} of ${textOf(cell.parentElement.cells[0])}`;
  editing = { cell, seen: holdsText(cell) && textOf(cell) };
  if (holdsText(cell)) textarea.value = textarea.defaultValue = editing.seen;
  kinds.hidden = cell.dataset.column !== "action";
  cell.append(holdsText(cell) ? textEditor : entryEditor);
  const field = holdsText(cell) ? textarea : input;
  field.ariaLabel = label;
  field.focus();
  field.setSelectionRange(field.value.length, field.value.length);
}

function addTyped(cell) {
  const entry = picked() ? { ...picked() } : { name: input.value.trim(), ...kind() };
  input.value = "";
  closeSuggestions();
  if (entry.name) addEntry(cell, entry);
}

function close() {
  if (!editing) return;
  const { cell, seen } = editing;
  editing = null;
  if (cell.contains(document.activeElement)) cell.focus();
  shelf.append(entryEditor, textEditor);
  if (holdsText(cell)) setText(cell, textarea.value, seen);
  else addTyped(cell);
}

function cancel() {
  input.value = "";
  textarea.value = editing.seen || "";
  closeSuggestions();
  close();
}

function goBy(down, right) {
  const target = rows.rows[current.parentElement.sectionRowIndex + down]?.cells[current.cellIndex + right];
  close();
  target?.focus();
}

// Past the last cell, Tab leaves the table as usual.
function goInOrder(by) {
  const cells = [...rows.querySelectorAll("[data-column]")];
  const target = cells[cells.indexOf(current) + by];
  close();
  target?.focus();
  return Boolean(target);
}

function pickLastEntry() {
  [...current.querySelectorAll("[data-entry] a")].at(-1)?.focus();
}

function remove(chip) {
  const cell = cellOf(chip);
  (editing?.cell === cell ? input : cell).focus();
  removeEntry(cell, chip);
}

const anywhere = {
  Tab: () => goInOrder(1),
  "Shift+Tab": () => goInOrder(-1),
  "Alt+KeyO": () => toggleFold(current.parentElement),
  "Alt+KeyC": () => void (close(), openComments(current.parentElement, current.dataset.column)),
  "Alt+Enter": () => void (close(), openCause(current.parentElement)),
  "Alt+KeyK": () => void (kinds.selectedIndex = (kinds.selectedIndex + 1) % kinds.length),
};
const onCell = {
  ArrowUp: () => goBy(-1, 0),
  ArrowDown: () => goBy(1, 0),
  ArrowLeft: () => goBy(0, -1),
  ArrowRight: () => goBy(0, 1),
  Home: () => goBy(0, -current.cellIndex),
  Enter: () => open(current),
  F2: () => open(current),
  Backspace: pickLastEntry,
  Delete: pickLastEntry,
  Escape: leaveEditor,
};
const inInput = {
  Enter: () => (input.value.trim() ? addTyped(current) : goBy(1, 0)),
  ArrowDown: () => step(1) || goBy(1, 0),
  ArrowUp: () => step(-1) || goBy(-1, 0),
  ArrowLeft: () => !input.value && goBy(0, -1),
  ArrowRight: () => !input.value && goBy(0, 1),
  Escape: cancel,
};
const inTextarea = { Enter: () => goBy(1, 0), Escape: cancel };

function onChip(chip, repeated) {
  const back = () => (editing ? input : current).focus();
  return {
    ArrowLeft: () => chip.previousElementSibling?.firstElementChild.focus(),
    ArrowRight: () => (chip.nextElementSibling?.matches(".chip") ? chip.nextElementSibling.firstElementChild.focus() : back()),
    ArrowUp: onCell.ArrowUp,
    ArrowDown: onCell.ArrowDown,
    Backspace: () => repeated || remove(chip),
    Delete: () => repeated || remove(chip),
    Escape: back,
  };
}

rows.addEventListener("keydown", (event) => {
  const { target } = event;
  const chip = target.closest("[data-entry]");
  const keys = chip ? onChip(chip, event.repeat) : new Map([[input, inInput], [textarea, inTextarea], [current, onCell]]).get(target);
  const backspace = target === input ? { Backspace: () => !input.value && !event.repeat && pickLastEntry() } : {};
  if (onKeys(event, { ...anywhere, ...keys, ...backspace })) return;
  // The letter goes to wherever the focus is after this event. AltGr counts as Ctrl and Alt together.
  const types = ([...event.key].length === 1 || ["Dead", "Process"].includes(event.key)) && !event.metaKey && (!event.ctrlKey || event.altKey);
  if (types && target === current) open(current);
});

rows.addEventListener("focusin", ({ target }) => makeCurrent(cellOf(target)));
rows.addEventListener("focusout", ({ relatedTarget }) => {
  if (editing && document.hasFocus() && !editing.cell.contains(relatedTarget)) {
    const left = editing;
    setTimeout(() => editing === left && !left.cell.contains(document.activeElement) && close());
  }
});
addEventListener("beforeunload", close, { capture: true });

// The first click of a double click opens the editor. The second must not leave it, or select a word to be typed over.
let openBeforeClick = null;
const isSecondClick = ({ detail }) => detail > 1 && editing && editing !== openBeforeClick;
rows.addEventListener("mousedown", (event) => {
  if (event.detail === 1) openBeforeClick = editing;
  if (isSecondClick(event)) event.preventDefault();
});

rows.addEventListener("click", (event) => {
  if (isSecondClick(event)) return event.preventDefault();
  const { target } = event;
  const cell = cellOf(target);
  if (target.matches(".chip button")) remove(target.parentElement);
  else if (target.matches(".comments")) openComments(cell.parentElement, cell.dataset.column);
  else if (target.matches("th") && !editing && event.detail < 2) return; // beside the name: on a phone, this opens the row's empty cells
  else if (cell && !target.closest("a, button, .editor")) open(cell);
});

document.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  const focused = document.activeElement;
  if (focused !== current && !(focused === input && /[\t\n]/.test(text.trim()))) return;
  event.preventDefault();
  paste(current, text, kind());
});

input.addEventListener("input", () => suggest(current.parentElement.dataset.key, current.dataset.column));
kinds.addEventListener("change", () => input.focus());
onPick(() => addTyped(editing.cell));
onTools({ comment: () => current && anywhere["Alt+KeyC"](), open: () => current && anywhere["Alt+Enter"]() });

rows.addEventListener("refreshed", () => current?.isConnected || makeCurrent(rows.querySelector("[data-column]")));
const askedRow = [...rows.rows].find((row) => row.dataset.key === asked.get("at"));
const askedCell = askedRow && ([...askedRow.cells].find((cell) => cell.dataset.column === asked.get("column")) ?? askedRow.cells[0]);
makeCurrent(askedCell ?? rows.querySelector("[data-column]"));
askedCell?.focus();
askedCell?.scrollIntoView({ block: "center" });
