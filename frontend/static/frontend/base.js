"use strict";

// In the page's language. See frontend/script_texts.html.
function sentence(name) {
  return document.getElementById("script-texts").content.querySelector(`[data-name=${name}]`).textContent;
}

function showToast(message) {
  const toast = document.getElementById("toast");
  toast.textContent = message;
  toast.hidden = false;
  clearTimeout(showToast.timer);
  showToast.timer = setTimeout(() => (toast.hidden = true), 8000);
}

// Refusals come as plain text. A form that comes back as HTML with its errors (409, 422) replaces itself.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const isHtml = detail.xhr.getResponseHeader("Content-Type")?.startsWith("text/html");
  if (isHtml && [409, 422].includes(detail.xhr.status)) Object.assign(detail, { shouldSwap: true, isError: false });
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-print]")) window.print();
  const copy = target.closest("[data-copy]");
  if (copy) {
    const field = document.getElementById(copy.dataset.copy);
    field.select();
    navigator.clipboard?.writeText(field.value).then(() => showToast(sentence("copied")));
  }
});

// On a phone the menu is a strip that scrolls sideways.
const currentPage = document.querySelector(".menu-links [aria-current]");
const strip = currentPage?.parentElement;
if (strip) strip.scrollLeft = currentPage.offsetLeft - strip.offsetLeft - 64;
