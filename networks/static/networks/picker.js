// Long lists in forms: a box that filters their lines, a post that leaves out the empty fields, and a tick for all.
"use strict";

document.addEventListener("input", ({ target }) => {
  if (!target.dataset.filters) return;
  const words = target.value.toLowerCase().split(/\s+/);
  for (const line of document.getElementById(target.dataset.filters).querySelectorAll("[data-name]")) {
    line.hidden = !words.every((word) => line.dataset.name.toLowerCase().includes(word));
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.dataset.filters) event.preventDefault();
});

document.addEventListener("formdata", ({ target, formData }) => {
  for (const field of target.querySelectorAll(".picker [name]")) if (!field.value) formData.delete(field.name);
});

document.addEventListener("change", ({ target }) => {
  if (target.dataset.ticks) for (const box of target.form.querySelectorAll(`[name=${target.dataset.ticks}]`)) box.checked = target.checked;
});
