// Saving what goes into and out of the table's cells.
import { chosenModel } from "./editor.js";
import { parse } from "./project.js";
import { replacePart } from "./rows.js";
import { save, saveText } from "./saving.js";
import { ask } from "./tray.js";

// Word puts a tab after a bullet or a list's number, which is then no column of its own.
const BULLETS = /^ *(?:[•◦▪·\uf0b7\uf0a7][ \t]|[-*] |(?:o|(?:\d+|[a-z])[.)])\t)/gm;

export const holdsText = (cell) => ["name", "remarks"].includes(cell.dataset.column);
export const textOf = (cell) => cell.querySelector(".text").textContent;

const placeOf = (cell) => ({ cause: cell.parentElement.dataset.key, column: cell.dataset.column, model: chosenModel() });

function showReply(cell, reply) {
  if (reply.cell) replacePart(cell.querySelector(".content"), parse(reply.cell).firstElementChild);
}

// `entry` has a name, and the key too if it is known to exist.
export function addEntry(cell, entry) {
  const pending = Object.assign(document.createElement("span"), { className: "chip pending", textContent: entry.name });
  cell.insertBefore(pending, cell.querySelector(".editor"));
  function then(reply) {
    pending.remove();
    showReply(cell, reply);
    if (!reply.alike) return;
    const existing = reply.alike.map(([key, name]) => [`Use “${name}”`, () => addEntry(cell, { key, name })]);
    const choices = [...existing, ["Add mine as new", () => addEntry(cell, { ...entry, new: true })], ["Discard"]];
    ask(`“${entry.name}” looks like something that is already in the project.`, [], choices);
  }
  save("list", () => ({ ...placeOf(cell), ...entry }), { typed: entry.name, then });
}

export function removeEntry(cell, chip) {
  chip.remove();
  save("unlist", () => ({ ...placeOf(cell), key: chip.dataset.entry }), { then: (reply) => showReply(cell, reply) });
}

export function setText(cell, typed, seen) {
  const { column } = cell.dataset;
  const value = (column === "name" ? typed.split(/\s+/).join(" ") : typed).trim();
  if (value === seen || (column === "name" && !value)) return;
  cell.querySelector(".text").textContent = value;
  saveText(cell.parentElement, column, value, seen, (reply) => showReply(cell, reply));
}

// Spreadsheets quote a cell that holds a line break, a tab or a quotation mark.
function pastedCells(text) {
  const lines = [[]];
  for (const [, quoted, bare, end] of text.replace(/\r\n?/g, "\n").replace(/\n$/, "").matchAll(/(?:"((?:[^"]|"")*)"|([^\t\n]*))(\t|\n|$)/g)) {
    lines.at(-1).push(quoted?.replaceAll('""', '"') ?? bare);
    if (end === "\n") lines.push([]);
    if (!end) break;
  }
  return lines;
}

function fill(cell, text, kind) {
  if (!text.trim()) return;
  if (holdsText(cell)) return setText(cell, text, textOf(cell));
  for (const name of text.split(/[\n;]/)) if (name.trim()) addEntry(cell, { name: name.trim(), ...kind });
}

// A list goes into the one cell; cells from a spreadsheet spread to the right and down.
export function paste(cell, text, kind) {
  const lines = pastedCells(holdsText(cell) ? text : text.replace(BULLETS, ""));
  if (lines.every((line) => line.length === 1)) return fill(cell, lines.join("\n"), kind);
  const table = cell.closest("tbody").rows;
  const target = (down, right) => table[cell.parentElement.sectionRowIndex + down]?.cells[cell.cellIndex + right];
  if (lines.some((line, down) => line.some((part, right) => part.trim() && !target(down, right)))) {
    return showToast("Those cells do not fit here, so nothing was pasted. To add rows, import the sheet instead.");
  }
  lines.forEach((line, down) => line.forEach((part, right) => fill(target(down, right), part, kind)));
}
