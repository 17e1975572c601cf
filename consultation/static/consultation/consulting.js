"use strict";

// A new step is read from its top, by eye or by screen reader. A second Enter then lands on the heading, not on an answer.
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id !== "consultation") return;
  const error = target.querySelector(".errorlist");
  (target.querySelector("[aria-invalid]") ?? target.querySelector("h1")).focus({ preventScroll: true });
  if (error) error.scrollIntoView({ block: "center" });
  else window.scrollTo(0, 0);
});

// Enter puts the phone's keyboard away. The focus goes to the list and not into it, as newer results may be on their way.
document.addEventListener("submit", (event) => {
  if (event.target.id !== "search") return;
  event.preventDefault();
  document.getElementById("symptoms").focus();
});

// Words that found nothing go to the experts once typing has paused. Nothing of the person's is lost if that fails.
const TYPING_PAUSE_MS = 1500;
document.addEventListener("htmx:afterSwap", ({ target }) => {
  const typed = target.querySelector("[data-missed]");
  if (!typed) return;
  setTimeout(() => {
    if (!typed.isConnected) return;
    const body = new URLSearchParams({ typed: typed.value });
    fetch(typed.dataset.missed, { method: "POST", headers: requestHeaders(), body }).catch(() => {});
  }, TYPING_PAUSE_MS);
});
