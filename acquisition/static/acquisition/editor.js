// What the outline, the table and the reverse view share: search, folds, pages and staying up to date.
import { parse, project, request, watch } from "./project.js";
import { reconcile, rows } from "./rows.js";
import { go, saving, whenSaved } from "./saving.js";

const SEARCH_DELAY_MS = 150;
const search = document.getElementById("search");
const models = document.getElementById("model");
const dialog = document.getElementById("dialog");
const foot = () => document.getElementById("foot");
const { folded, toggled, page } = foot().dataset;

export const asked = new URLSearchParams(location.search);
export const view = { folded: folded === "true", toggled: new Set(toggled.split(",")), page, more: 0, mine: [], held: false };

export const chosenModel = () => models?.value ?? "";

function address() {
  const parts = { q: search.value, under: asked.get("under"), model: chosenModel(), ...view, toggled: [...view.toggled].filter(Boolean), held: "" };
  const given = Object.entries(parts).filter(([, value]) => value !== null && String(value) !== "" && value !== 0);
  return `${location.pathname}?${new URLSearchParams(given)}`;
}

export async function refresh({ byOthers = false } = {}) {
  saving.stale = true;
  if (saving.waiting || view.held) return;
  const turn = ++saving.started;
  const wanted = address();
  const response = await request(wanted).catch(() => null);
  const html = response?.ok && (await response.text());
  if (!html || turn !== saving.started || view.held) return; // these rows would be behind the page
  if (response.redirected) return location.assign(response.url);
  const fresh = parse(html);
  reconcile(fresh.getElementById("rows"), { byOthers });
  if (foot().outerHTML !== fresh.getElementById("foot").outerHTML) foot().replaceWith(fresh.getElementById("foot"));
  project.revision = Number(foot().dataset.revision);
  saving.stale = false;
  delete document.body.dataset.saving;
  history.replaceState(null, "", wanted);
  rows.dispatchEvent(new Event("refreshed"));
}

saving.onIdle = () => (saving.stale ? refresh() : delete document.body.dataset.saving);
// What the person adds or renames during a search stays in sight, whether or not it matches.
saving.onChange = (revision) => search.value.trim() && view.mine.push(revision);
watch(() => refresh({ byOthers: true }), () => saving.stale);

export function setFolded(key, shut) {
  view.toggled[shut === view.folded ? "delete" : "add"](key);
}

export function toggleFold(row) {
  const button = row.querySelector("[data-fold]");
  if (!button) return;
  setFolded(row.dataset.key, button.ariaExpanded === "true");
  refresh();
}

function turnTo(number) {
  Object.assign(view, { page: number, more: 0 });
  return refresh();
}

export const openCause = (row, part = "") => whenSaved().then(() => go(`${project.address}causes/${row.dataset.key}/${part}`));

export async function openComments(row, column) {
  await whenSaved();
  await htmx.ajax("GET", `${project.address}table/comments/${row.dataset.key}/${column}/`, "#dialog-body");
  dialog.showModal();
  dialog.querySelector("textarea")?.focus();
}
dialog.addEventListener("close", () => refresh());

export const leaveEditor = () => search.focus();

// `actions` maps names such as "Enter", "Alt+KeyM" and "Ctrl+Shift+Backspace" to functions. One that returns false passes.
export function onKeys(event, actions) {
  const letter = event.altKey && event.code.startsWith("Key");
  const held = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  const action = actions[[...held.filter(Boolean), letter ? event.code : event.key].join("+")];
  if (!action || event.isComposing || action() === false) return false;
  event.preventDefault();
  return true;
}

// The buttons act on where the person is, so pressing one must not take the focus away from there.
export function onTools(actions) {
  const tools = document.getElementById("tools");
  tools.addEventListener("mousedown", (event) => event.preventDefault());
  tools.addEventListener("click", ({ target }) => actions[target.dataset.do]?.());
}

models?.addEventListener("change", () => turnTo(1));

let searchTimer;
search.addEventListener("input", () => {
  view.mine = [];
  clearTimeout(searchTimer);
  searchTimer = setTimeout(() => turnTo(1), SEARCH_DELAY_MS);
});
search.form.addEventListener("submit", async (event) => {
  event.preventDefault();
  clearTimeout(searchTimer);
  await turnTo(1);
  rows.querySelector("input, [tabindex='0']")?.focus();
});

document.querySelector("main").addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches("[data-fold]")) toggleFold(target.closest("[data-key]"));
  if (target.matches("[data-fold-all]")) {
    Object.assign(view, { folded: target.dataset.foldAll === "true", toggled: new Set() });
    turnTo(1);
  }
  if (target.matches("#foot nav a")) {
    event.preventDefault();
    turnTo(new URL(target.href).searchParams.get("page")).then(() => scrollTo(0, 0));
  }
});
