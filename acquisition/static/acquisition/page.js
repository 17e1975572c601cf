// The pages that are ordinary forms and lists.
import { parse, project, watch } from "./project.js";

async function refreshLiveParts() {
  const response = await fetch(location.href, { cache: "no-store" });
  if (!response.ok || response.redirected) return;
  const fresh = parse(await response.text());
  for (const part of document.querySelectorAll("[data-live]")) {
    const replacement = fresh.getElementById(part.id);
    if (replacement && replacement.textContent !== part.textContent) part.replaceWith(replacement);
  }
  project.revision = Number(fresh.getElementById("project").dataset.revision);
}

if (document.querySelector("[data-live]")) {
  watch(() => document.activeElement.closest("[data-live]") || refreshLiveParts());
}

document.addEventListener("click", ({ target }) => {
  const { take, value } = target.dataset;
  if (!take) return;
  const field = target.form.elements[take];
  if (field.type === "checkbox") field.checked = value === "True";
  else field.value = value;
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
