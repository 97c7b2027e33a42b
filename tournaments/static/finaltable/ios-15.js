// What Safari lacks before 15.4, or 16, and the staff pages use.
"use strict";

if (!AbortSignal.timeout) {
  AbortSignal.timeout = (ms) => {
    const controller = new AbortController();
    setTimeout(() => controller.abort(), ms);
    return controller.signal;
  };
}

// Pressing Enter in a form also clicks its first button.
document.addEventListener("click", ({ target }) => {
  const button = target.closest?.("button, input[type=submit]");
  if (button?.form) button.form.lastPressed = button;
}, true);
addEventListener("submit", (event) => {
  if (event.submitter === undefined) event.submitter = event.target.lastPressed;
}, true);

for (const dialog of document.querySelectorAll("dialog")) {
  if (dialog.showModal) continue;
  dialog.classList.add("is-stand-in");
  dialog.setAttribute("role", "dialog");
  Object.defineProperty(dialog, "open", { get: () => dialog.hasAttribute("open") });
  dialog.showModal = () => dialog.setAttribute("open", "");
  dialog.close = () => {
    if (!dialog.open) return;
    dialog.removeAttribute("open");
    dialog.dispatchEvent(new Event("close"));
  };
  // Nothing behind it may be pressed.
  addEventListener("click", (event) => {
    if (!dialog.open || dialog.contains(event.target)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }, true);
}
