// No key presses a button that the person did not choose, in the console and the admin alike.
"use strict";

const isTyping = (event) => {
  const isCommand = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  return !isCommand && event.key !== " " && (event.key === "Dead" || [...(event.key ?? "")].length === 1);
};
const takesText = (element) =>
  element.matches("textarea, select, input:not([type=checkbox], [type=radio], [type=submit], [type=button])");

(() => {
  const PAUSE_MS = 2000;

  // Letters that are typed where there is no box for them are followed by a space or an Enter,
  // which would press whatever has the focus. So both wait for a pause, or for a choice.
  let strayAt = -Infinity;
  addEventListener("pointerdown", () => (strayAt = -Infinity), true);
  addEventListener("keydown", (event) => {
    const top = document.querySelector("dialog[open]") ?? document.body;
    if (isTyping(event) && !takesText(document.activeElement)) top.querySelector("[data-takes-typing]")?.focus();
    if (takesText(document.activeElement)) {
      strayAt = -Infinity;
    } else if (isTyping(event)) {
      strayAt = event.timeStamp;
      if (top !== document.body) pressNote("There is nowhere to type here. Close this first.");
    } else if (event.key === " " || event.key === "Enter") {
      if (event.timeStamp - strayAt > PAUSE_MS) return;
      strayAt = event.timeStamp;
      event.preventDefault();
    } else if (event.key !== "Shift" && event.key !== "Backspace") {
      strayAt = -Infinity;
    }
  });

  // Enter in a field presses the form's first button. That is a choice only if it is the bright
  // one, or the only one.
  addEventListener("keydown", (event) => {
    const { key, target, defaultPrevented, isComposing } = event;
    if (key !== "Enter" || defaultPrevented || isComposing) return;
    if (!target.matches("select, input:not([type=submit], [type=button], [type=file])")) return;
    if (!target.form?.matches("[method=post], [hx-post]")) return;
    const [first, second] = [...target.form.elements].filter(({ type }) => type === "submit");
    if (!second || first.matches(".primary, .default, [data-on-enter]")) return;
    event.preventDefault();
    pressNote("Choose one of the buttons.");
  });

  // In a box that searches inside a form, Enter searches.
  addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("form[hx-post] [type=search][hx-get]")) return;
    event.preventDefault();
    htmx.trigger(event.target, "search");
  }, true);
})();
