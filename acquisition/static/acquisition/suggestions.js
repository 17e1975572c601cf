// The list of existing entries under the input of a cell.
import { project, request } from "./project.js";

const DELAY_MS = 90;
const list = document.getElementById("suggestions");
const input = list.parentElement.querySelector("input");
let timer, turn = 0;

export const picked = () => list.querySelector("[aria-selected=true]")?.dataset;

function show(options) {
  list.replaceChildren(
    ...options.map(({ key, name, note, shows }, index) => {
      const option = Object.assign(document.createElement("li"), { id: `suggestion-${index}`, role: "option", textContent: name });
      Object.assign(option.dataset, { key, name });
      if (shows !== undefined) option.dataset.shows = shows;
      if (note) option.append(" ", Object.assign(document.createElement("small"), { textContent: note }));
      return option;
    }),
  );
  list.hidden = !options.length;
  if (options.length) list.scrollIntoView({ block: "nearest" });
  input.ariaExpanded = String(!list.hidden);
  input.removeAttribute("aria-activedescendant");
}

export function closeSuggestions() {
  clearTimeout(timer);
  turn++;
  show([]);
}

export function suggest(cause, column) {
  clearTimeout(timer);
  if (!input.value.trim()) return closeSuggestions();
  const mine = ++turn;
  pick(null);
  timer = setTimeout(async () => {
    const query = new URLSearchParams({ q: input.value, cause, column });
    const response = await request(`${project.address}edit/suggestions/?${query}`).catch(() => null);
    const reply = response?.ok && (await response.json());
    if (reply && mine === turn) show(reply.options);
  }, DELAY_MS);
}

function pick(option) {
  for (const other of list.children) other.ariaSelected = String(other === option);
  if (option) input.setAttribute("aria-activedescendant", option.id);
  else input.removeAttribute("aria-activedescendant");
}

// Returns false if there is no list to move in.
export function step(by) {
  if (list.hidden) return false;
  const places = [null, ...list.children];
  pick(places.at((places.indexOf(list.querySelector("[aria-selected=true]")) + by) % places.length));
  return true;
}

export function onPick(choose) {
  list.addEventListener("mousedown", (event) => {
    event.preventDefault();
    pick(event.target.closest("[role=option]"));
    choose();
  });
}
