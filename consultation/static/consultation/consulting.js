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
