// Brings the rows on the page in line with fresh ones, without touching what is being typed.
export const rows = document.getElementById("rows");

export function replacePart(part, fresh) {
  if (part.outerHTML === fresh.outerHTML) return false;
  const focused = part.contains(document.activeElement) && document.activeElement;
  part.replaceWith(fresh);
  if (focused) (document.getElementById(focused.id) ?? fresh.closest("[tabindex]"))?.focus({ preventScroll: true });
  return true;
}

const isTypedInto = (input) => input.value !== input.defaultValue;

function patchName(input, fresh) {
  input.ariaLabel = fresh.ariaLabel;
  if (isTypedInto(input) || input.value === fresh.value) return false;
  input.value = input.defaultValue = fresh.value;
  return true;
}

function patch(row, fresh) {
  for (const name of Object.keys(row.dataset)) if (!(name in fresh.dataset)) delete row.dataset[name];
  Object.assign(row.dataset, fresh.dataset);
  const parts = fresh.querySelectorAll("[data-part]");
  const changed = [...row.querySelectorAll("[data-part]")].map((part, index) => replacePart(part, parts[index]));
  const name = row.querySelector("input.name");
  if (name) changed.push(patchName(name, fresh.querySelector("input.name")));
  for (const box of row.querySelectorAll("[type=checkbox]")) box.checked = box.defaultChecked;
  for (const option of row.querySelectorAll("[data-part] option")) option.selected = option.defaultSelected;
  return changed.includes(true);
}

function isInUse(row) {
  const name = row.querySelector("input.name");
  return "draft" in row.dataset || row.querySelector(".editor") || (name && isTypedInto(name));
}

function highlight(row) {
  const colour = getComputedStyle(row).getPropertyValue("--warning-soft");
  row.animate({ backgroundColor: [colour, "transparent"] }, 2500);
}

export function reconcile(freshRows, { byOthers }) {
  const present = new Map([...rows.children].map((row) => [row.dataset.key, row]));
  const wanted = [...freshRows.children].map((fresh) => {
    const row = present.get(fresh.dataset.key);
    if ((!row || patch(row, fresh)) && byOthers) highlight(row ?? fresh);
    return row ?? fresh;
  });
  let previous = null;
  for (const row of [...rows.children]) {
    if (!wanted.includes(row) && isInUse(row)) wanted.splice(wanted.indexOf(previous) + 1, 0, row);
    if (wanted.includes(row)) previous = row;
    else row.remove();
  }
  arrange(wanted);
}

// Moving an element takes the focus from it, so the others are moved around the focused one.
export function arrange(wanted) {
  const still = wanted.find((row) => row.contains(document.activeElement));
  const pivot = still ? wanted.indexOf(still) : wanted.length;
  for (let index = pivot - 1; index >= 0; index--) {
    const [row, next] = [wanted[index], wanted[index + 1] ?? null];
    if (row.parentElement !== rows || row.nextElementSibling !== next) rows.insertBefore(row, next);
  }
  for (let index = pivot + 1; index < wanted.length; index++) {
    if (wanted[index - 1].nextElementSibling !== wanted[index]) wanted[index - 1].after(wanted[index]);
  }
}
