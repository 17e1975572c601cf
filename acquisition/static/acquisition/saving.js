// Edits go to the server one at a time, in the order in which they were made, so nobody waits while typing.
import { project, request } from "./project.js";
import { ask, hasQuestions } from "./tray.js";

const status = document.getElementById("status");
const undoButton = document.getElementById("undo");
const undoable = [];
let queue = Promise.resolve();

export const saving = { waiting: 0, started: 0, stale: false, onIdle: () => {} };

export const whenSaved = () => queue;

async function post(action, fields) {
  try {
    const response = await request(`${project.address}edit/${action}/`, { method: "POST", body: new URLSearchParams(fields) });
    const type = response.headers.get("Content-Type") ?? "";
    if (type.includes("json")) return await response.json();
    return { error: type.startsWith("text/plain") ? await response.text() : "The server could not do that." };
  } catch {
    return { error: "The server cannot be reached." };
  }
}

function record(action, { change, cell, note }) {
  if (!change) return;
  // A cell comes back with the reply. Anything else, or a change by someone else in between, needs fresh rows.
  if (cell && change.revision === project.revision + 1) project.revision = change.revision;
  else saving.stale = true;
  if (action !== "undo") undoable.push(change.revision);
  status.textContent = [`${change.summary}.`, note].join(" ");
  undoButton.hidden = !undoable.length;
}

// `fields` is a function, because an edit may name a cause that gets its id from an earlier one.
// `typed` is what the person would lose if the edit failed.
export function save(action, fields, { typed, then } = {}) {
  saving.waiting++;
  saving.started++;
  document.body.dataset.saving = "";
  queue = queue.then(async () => {
    const reply = await post(action, fields());
    saving.stale ||= !reply.change;
    if (reply.error && typed) {
      ask(`Not saved. ${reply.error}`, [["You typed", typed]], [["Try again", () => save(action, fields, { typed, then })], ["Discard"]]);
    } else if (reply.error) showToast(reply.error);
    record(action, reply);
    then?.(reply);
    if (--saving.waiting === 0) saving.onIdle();
  });
}

const spaced = (text) => text.split(/\s+/).join(" ").trim();

export function saveText(row, field, value, seen, then) {
  function resolve(reply) {
    const { theirs } = reply;
    const overwrite = () => saveText(row, field, value, theirs, then);
    if (theirs === undefined) return then?.(reply);
    if (spaced(theirs) === spaced(seen)) return overwrite(); // a page cannot show every kind of space exactly
    const choices = [["Use mine", overwrite], ["Keep theirs"]];
    if (field === "remarks") choices.push(["Keep both", () => saveText(row, field, `${theirs}\n${value}`, theirs, then)]);
    ask(`Someone else changed the same ${field} while you were typing.`, [["Theirs", theirs], ["Yours", value]], choices);
  }
  save("set", () => ({ cause: row.dataset.key, field, value, seen }), { typed: value, then: resolve });
}

function undo() {
  if (undoable.length || saving.waiting) save("undo", () => ({ revision: undoable.pop() ?? 0 }));
}

undoButton.addEventListener("click", undo);
document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, textarea") && event.target.value !== event.target.defaultValue;
  if ((event.ctrlKey || event.metaKey) && !event.shiftKey && event.key.toLowerCase() === "z" && !typing) {
    event.preventDefault();
    undo();
  }
});

// Leaving by a link waits for the edits before it. Leaving in another way asks first.
export const go = (address) => whenSaved().then(() => location.assign(address));
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (link && saving.waiting && !event.defaultPrevented && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    go(link.href);
  }
});
document.addEventListener("submit", (event) => {
  if (saving.waiting && !event.defaultPrevented && event.target.method === "post") {
    event.preventDefault();
    whenSaved().then(() => event.target.submit());
  }
});
addEventListener("beforeunload", (event) => {
  document.activeElement.blur();
  if (saving.waiting || hasQuestions()) event.preventDefault();
});
