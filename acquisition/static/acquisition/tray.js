// Questions about edits that could not simply be saved. They hold what was typed, and never take the focus.
const tray = document.getElementById("tray");

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// `values` is a list of [label, text]; `choices` one of [label, function].
export function ask(question, values, choices) {
  const card = element("div", "", "notice warning");
  const shown = element("dl", "", "facts");
  const buttons = element("div", "", "row");
  for (const [label, text] of values) shown.append(element("dt", label), element("dd", text || "(nothing)"));
  for (const [index, [label, choose]] of choices.entries()) {
    const button = element("button", label, "small");
    button.append(element("kbd", `Alt+${index + 1}`));
    button.addEventListener("mousedown", (event) => event.preventDefault());
    button.addEventListener("click", () => {
      card.remove();
      choose?.();
    });
    buttons.append(button);
  }
  card.append(element("p", question), shown, buttons);
  tray.append(card);
  return card;
}

export const hasQuestions = () => tray.childElementCount > 0;

document.addEventListener("keydown", (event) => {
  const number = event.altKey && !event.ctrlKey && /^Digit([1-9])$/.exec(event.code)?.[1];
  const button = number && tray.firstElementChild?.querySelectorAll("button")[number - 1];
  if (button) {
    event.preventDefault();
    button.click();
  }
});
