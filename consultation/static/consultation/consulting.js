"use strict";

// A new step is read from its top, by eye or by screen reader. A second Enter then lands on the heading, not on an answer.
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id !== "consultation") return;
  target.querySelector("h1").focus({ preventScroll: true });
  window.scrollTo(0, 0);
});

// Results appear while one types, so Enter only has to put the phone's keyboard away.
document.addEventListener("submit", (event) => {
  if (event.target.id !== "search") return;
  event.preventDefault();
  document.querySelector("#symptoms button")?.focus();
});
