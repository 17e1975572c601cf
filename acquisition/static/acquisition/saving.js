// Edits go to the server one at a time, in the order in which they were made, so nobody waits while typing.
// One that does not get through holds up those behind it, until it is sent again or discarded.
import { project, request } from "./project.js";
import { ask, hasQuestions } from "./tray.js";

const TIMEOUT_MS = 30000;
const RETRY_MS = 10000;
const status = document.getElementById("status");
const undoButton = document.getElementById("undo");
const undoable = [];
let queue = Promise.resolve();
let isHeld = false;
let lastOutcome = status.textContent;

export const saving = { waiting: 0, started: 0, stale: false, onIdle: () => {}, onChange: () => {} };

export const whenSaved = () => queue;

function showStatus() {
  const edits = saving.waiting === 1 ? "1 edit is" : `${saving.waiting} edits are`;
  status.toggleAttribute("data-held", isHeld);
  if (isHeld) status.textContent = `${edits} not saved.`;
  else status.textContent = saving.waiting ? "Saving…" : lastOutcome;
}

// `error` is the server's refusal of this edit. `obstacle` would stop any edit, and may pass.
async function post(action, fields, key) {
  try {
    const options = { method: "POST", body: new URLSearchParams(fields), key, signal: AbortSignal.timeout(TIMEOUT_MS) };
    const response = await request(`${project.address}edit/${action}/`, options);
    const type = response.headers.get("Content-Type") ?? "";
    if (type.includes("json")) return await response.json();
    const words = type.startsWith("text/plain") ? await response.text() : "The server could not do that.";
    const isRefusal = [400, 404, 409, 413].includes(response.status) && !response.headers.has("Retry-After");
    return isRefusal ? { error: words } : { obstacle: words };
  } catch {
    return { obstacle: "The server cannot be reached." };
  }
}

// Resolves to whether the edit is to be sent again, which it is after a while unless the person discards it.
function hold(obstacle, typed) {
  isHeld = true;
  showStatus();
  return new Promise((resolve) => {
    const choices = [["Try again", () => resolve(true)], [typed ? "Discard" : "Discard the oldest edit", () => resolve(false)]];
    const advice = "Keep this page open: your edits are sent as soon as that is possible.";
    const card = ask(`Not saved. ${obstacle} ${advice}`, typed ? [["You typed", typed]] : [], choices);
    setTimeout(() => {
      card.remove();
      resolve(true);
    }, RETRY_MS);
  });
}

// Every attempt has the same key, so an edit whose reply was lost is not made twice.
async function deliver(action, fields, typed) {
  const key = newKey();
  let reply = await whileSaving(post(action, fields, key));
  while (reply.obstacle && (await hold(reply.obstacle, typed))) reply = await whileSaving(post(action, fields, key));
  isHeld = false;
  return reply;
}

function record(action, { change, cell, note }) {
  // A cell comes back with the reply. Anything else, or a change by someone else in between, needs fresh rows.
  if (cell && change.revision === project.revision + 1) project.revision = change.revision;
  else saving.stale = true;
  if (action !== "undo") undoable.push(change.revision);
  if (!cell) saving.onChange(change.revision);
  lastOutcome = [`${change.summary}.`, note].join(" ");
}

// `fields` is a function, because an edit may name a cause that gets its id from an earlier one.
// `typed` is what the person would lose if the edit failed.
export function save(action, fields, { typed, then } = {}) {
  saving.waiting++;
  saving.started++;
  document.body.dataset.saving = "";
  showStatus();
  queue = queue.then(async () => {
    const reply = await deliver(action, fields(), typed);
    if (reply.change) record(action, reply);
    else saving.stale = true;
    if (reply.obstacle) lastOutcome = "An edit was discarded. It may show until the server can be reached.";
    if (reply.error || reply.alike || "theirs" in reply) lastOutcome = "The last edit was not saved.";
    if (reply.error && action === "undo") lastOutcome = "Nothing was undone.";
    undoButton.hidden = !undoable.length;
    if (reply.error && typed) {
      const choices = [["Try again", () => save(action, fields, { typed, then })], ["Discard"]];
      ask(`Not saved. ${reply.error}`, [["You typed", typed]], choices);
    } else if (reply.error) showToast(reply.error);
    then?.(reply);
    saving.waiting--;
    showStatus();
    if (!saving.waiting) saving.onIdle();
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
  if (document.querySelector("dialog[open]")) return; // the rows behind it are out of sight
  const typing = event.target.matches("input, textarea") && event.target.value !== event.target.defaultValue;
  if ((event.ctrlKey || event.metaKey) && !event.shiftKey && event.key.toLowerCase() === "z" && !typing) {
    event.preventDefault();
    undo();
  }
});

// Leaving by a link waits for the edits before it. Leaving in another way, or while they are held up, asks first.
export const go = (address) => whenSaved().then(() => location.assign(address));
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (link && saving.waiting && !isHeld && !event.defaultPrevented && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    go(link.href);
  }
});
document.addEventListener("submit", (event) => {
  if (saving.waiting && !isHeld && !event.defaultPrevented && event.target.method === "post") {
    event.preventDefault();
    whenSaved().then(() => event.target.submit());
  }
});
addEventListener("beforeunload", (event) => {
  document.activeElement.blur();
  if (saving.waiting || hasQuestions()) event.preventDefault();
});
