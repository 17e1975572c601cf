// The pages that are ordinary forms and lists.
import { parse, project, watch } from "./project.js";

const isTick = (field) => ["checkbox", "radio"].includes(field.type);
const isEdited = (field) => (isTick(field) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue);
const isInUse = (part) => part.contains(document.activeElement) || [...part.querySelectorAll("input, textarea")].some(isEdited);

// The value of `data-live` stands for what a part holds besides its text.
const differ = (part, other) => part.textContent !== other.textContent || part.dataset.live !== other.dataset.live;

async function refreshLiveParts() {
  const response = await fetch(location.href, { cache: "no-store", headers: { "X-Refresh": "true" } });
  if (!response.ok || response.redirected) return;
  const fresh = parse(await response.text());
  let complete = true;
  for (const part of document.querySelectorAll("[data-live]")) {
    const replacement = fresh.getElementById(part.id);
    if (!replacement || !differ(part, replacement)) continue;
    if (isInUse(part)) {
      complete = false;
    } else {
      part.replaceWith(replacement);
      htmx.process(replacement);
    }
  }
  if (complete) project.revision = Number(fresh.getElementById("project").dataset.revision);
}

if (document.querySelector("[data-live]")) watch(refreshLiveParts);

document.addEventListener("click", ({ target }) => {
  const { take, value } = target.dataset;
  if (!take) return;
  const field = target.form.elements[take];
  if (field.type === "checkbox") field.checked = value === "True";
  else field.value = value;
  field.dispatchEvent?.(new Event("input", { bubbles: true }));
  target.closest(".contest").remove();
  field.focus?.();
});

// After an answer the next question is ready for typing, and the answered one stays in sight above it.
document.addEventListener("htmx:afterSettle", ({ target, detail }) => {
  const lostFocus = document.activeElement === document.body || target.contains(document.activeElement);
  if (!target.matches(".question") || detail.requestConfig.verb !== "post" || !lostFocus) return;
  const following = [...document.querySelectorAll(".question[data-open] .answer, #next-questions")].find(
    (element) => target.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  const wrong = target.querySelector("[aria-invalid]") ?? (detail.xhr.status === 422 && target.querySelector("input[type=text]"));
  (wrong || following?.querySelector("input") || following)?.focus();
});
