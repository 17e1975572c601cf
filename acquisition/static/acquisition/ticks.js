// The reverse view: each tick is saved as it is made.
import { rows } from "./rows.js";
import { save, saving } from "./saving.js";
import { onKeys, toggleFold } from "./editor.js";

rows.addEventListener("change", ({ target }) => {
  const fields = { cause: target.closest("tr").dataset.key, column: target.value, key: rows.dataset.entry };
  save(target.checked ? "list" : "unlist", () => fields, { then: () => (saving.stale = true) });
});

rows.addEventListener("keydown", (event) => {
  const [row, column] = [event.target.closest("tr"), event.target.closest("td, th").cellIndex];
  const focus = (other) => other?.cells[column].querySelector("input")?.focus();
  onKeys(event, {
    ArrowUp: () => focus(row.previousElementSibling),
    ArrowDown: () => focus(row.nextElementSibling),
    "Alt+KeyO": () => toggleFold(row),
  });
});
