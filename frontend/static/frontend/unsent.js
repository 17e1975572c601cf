// Keeps what is typed into a form that posts until the server has taken it. It outlives other buttons, links, reloads,
// swapped parts and error pages, and is forgotten with the tab.
//
// A form is known by its address, or by its `data-keep` if the address varies. `data-keep="no"` keeps nothing.
// Ticks and choices are kept only in a form with `data-keep-choices`.
const STORE = "unsent";
const TEXT_TYPES = ["textarea", "text", "email", "number", "url"];
const CHOICE_TYPES = ["radio", "checkbox", "select-one"];
const person = document.body.dataset.person;
const offered = new WeakSet();
const notes = new WeakMap();

// By key: {person, label, isText, value, base, sent, refused}. `base` is what the field held before the person typed.
function readDrafts() {
  try {
    return JSON.parse(sessionStorage.getItem(STORE)) ?? {};
  } catch {
    return {}; // the browser allows no storage
  }
}

function changeDrafts(change) {
  const drafts = readDrafts();
  change(drafts);
  try {
    sessionStorage.setItem(STORE, JSON.stringify(drafts));
  } catch {
    // Storage is off or full. The text is still in its field.
  }
}

function nameOf(form) {
  const address = new URL(form.getAttribute("action") ?? "", location.href);
  return form.dataset.keep ?? address.pathname + address.search;
}

function isKept(field) {
  const { form } = field;
  if (!form || !field.name || field.readOnly || form.getAttribute("method") !== "post") return false;
  if (form.dataset.keep === "no" || form.querySelector("[type=password]")) return false;
  return TEXT_TYPES.includes(field.type) || ("keepChoices" in form.dataset && CHOICE_TYPES.includes(field.type));
}

const isRadio = (field) => field.type === "radio";
const keyOf = (field) => JSON.stringify([person, nameOf(field.form), (!isRadio(field) && field.id) || field.name]);
const groupOf = (radio) => [...radio.form.elements].filter((other) => other.name === radio.name);
const keptFields = (form) => [...form.elements].filter(isKept);

function valueOf(field) {
  if (isRadio(field)) return groupOf(field).find((radio) => radio.checked)?.value ?? "";
  return field.type === "checkbox" ? field.checked : field.value;
}

function servedValueOf(field) {
  if (isRadio(field)) return groupOf(field).find((radio) => radio.defaultChecked)?.value ?? "";
  if (field.options) return (field.querySelector("[selected]") ?? field.options[0])?.value;
  return field.type === "checkbox" ? field.defaultChecked : field.defaultValue;
}

function setValue(field, value) {
  if (isRadio(field)) for (const radio of groupOf(field)) radio.checked = radio.value === value;
  else if (field.type === "checkbox") field.checked = value;
  else field.value = value;
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function remember(field) {
  const key = keyOf(field);
  const value = valueOf(field);
  const label = field.labels[0]?.textContent.trim() ?? field.ariaLabel;
  const isText = TEXT_TYPES.includes(field.type);
  changeDrafts((drafts) => {
    const base = drafts[key]?.refused ? drafts[key].base : servedValueOf(field);
    if (value === base) delete drafts[key];
    else drafts[key] = { ...drafts[key], person, label, isText, value, base, sent: false };
  });
}

// Kept text must not pass for saved text, so it has a note.
function addNote(field, words, choices) {
  const note = element("div", "hint unsent", ...words);
  for (const [label, value] of choices) {
    const button = Object.assign(element("button", "link", label), { type: "button" });
    button.addEventListener("click", () => {
      setValue(field, value);
      remember(field);
      note.remove();
    });
    note.append(" ", button);
  }
  const holder = field.closest(".field");
  if (holder) holder.append(note);
  else field.parentElement.after(note);
  field.closest("details")?.setAttribute("open", "");
  notes.set(field, note);
}

const hasErrors = (form) => Boolean(form.querySelector(".errorlist, [role=alert], [aria-invalid]"));

function offer(field, drafts) {
  const key = keyOf(field);
  const draft = drafts[key];
  if (!draft) return;
  const served = servedValueOf(field);
  draft.refused = served === draft.value && hasErrors(field.form);
  if (draft.refused) return; // the server has sent it back, with what is wrong
  if (served === draft.value) {
    delete drafts[key];
  } else if (served === draft.base) {
    setValue(field, draft.value);
    addNote(field, [sentence("kept")], [[sentence("discard"), served]]);
  } else if (draft.isText) {
    const words = [sentence("changedSince"), element("blockquote", "", draft.value)];
    addNote(field, words, [[sentence("useMine"), draft.value], [sentence("discard"), served]]);
  }
}

function offerAll() {
  if (!Object.keys(readDrafts()).length) return;
  changeDrafts((drafts) => {
    for (const field of [...document.forms].flatMap(keptFields)) {
      const isNew = !offered.has(field) && (!isRadio(field) || groupOf(field)[0] === field);
      if (isNew) offer(field, drafts);
      offered.add(field);
    }
  });
}

// A page follows a form that was sent. The server has taken the text unless the page says otherwise.
function settleSent() {
  const errorList = document.getElementById("unsent");
  const refusedFields = [...document.forms].filter(hasErrors).flatMap(keptFields);
  const sentBack = new Map(refusedFields.map((field) => [keyOf(field), servedValueOf(field)]));
  const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  const isReply = Boolean(document.referrer) && !cameBack;
  changeDrafts((drafts) => {
    for (const [key, draft] of Object.entries(drafts).filter(([, { sent }]) => sent)) {
      const wasSignedOut = draft.person && !person;
      draft.sent = false;
      if (errorList && draft.isText) {
        errorList.hidden = false;
        errorList.append(element("h3", "", draft.label ?? ""), element("blockquote", "", draft.value));
      }
      if (isReply && !errorList && !wasSignedOut && sentBack.get(key) !== draft.value) delete drafts[key];
    }
  });
}

document.addEventListener("input", ({ target }) => {
  if (!isKept(target)) return;
  for (const field of isRadio(target) ? groupOf(target) : [target]) offered.add(field);
  remember(target);
});

// On the window, so that a script which stops the form has had its turn.
addEventListener("submit", ({ target, submitter, defaultPrevented }) => {
  if (defaultPrevented || submitter?.hasAttribute("formaction")) return;
  if ("signOut" in target.dataset) return sessionStorage.removeItem(STORE);
  changeDrafts((drafts) => {
    for (const key of keptFields(target).map(keyOf)) if (drafts[key]) drafts[key].sent = true;
  });
});

document.addEventListener("htmx:beforeRequest", ({ target, detail: { xhr, requestConfig } }) => {
  const form = target.closest("form");
  if (!form || requestConfig.verb !== "post") return;
  const sent = keptFields(form).map((field) => [field, keyOf(field), valueOf(field)]);
  // This comes before htmx swaps the reply in.
  xhr.addEventListener("readystatechange", () => {
    if (xhr.readyState !== XMLHttpRequest.DONE || !xhr.status || xhr.status >= 400) return;
    changeDrafts((drafts) => {
      for (const [field, key, value] of sent) {
        if (drafts[key]?.value === value) delete drafts[key];
        notes.get(field)?.remove();
      }
    });
  });
});

settleSent();
offerAll();
new MutationObserver(offerAll).observe(document.body, { childList: true, subtree: true });
