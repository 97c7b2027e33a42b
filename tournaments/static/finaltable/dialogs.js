// A dialog is not refreshed while it is open. When a press in it is refused because it is out of
// date, it is drawn again, with the refusal and with what was typed, ticked and unfolded.
"use strict";

(() => {
  const dialog = document.getElementById("dialog");
  const FIELDS = "input:not([type=hidden]), select, textarea";
  let address = null;

  const isTick = ({ type }) => type === "checkbox" || type === "radio";
  const fieldKey = (field) => [field.form?.getAttribute("hx-post"), field.name, isTick(field) && field.value].join();
  const foldKey = (fold) => fold.querySelector("summary").textContent;

  function isEdited(field) {
    if (isTick(field)) return field.checked !== field.defaultChecked;
    return field.matches("select") || field.value !== field.defaultValue;
  }

  document.addEventListener("htmx:afterSwap", ({ detail }) => {
    if (detail.target === dialog) address = detail.requestConfig?.verb === "get" ? detail.pathInfo.finalRequestPath : null;
  });

  document.addEventListener("htmx:responseError", async ({ detail: { elt, xhr } }) => {
    if (!address || !dialog.open || !dialog.contains(elt) || xhr.getResponseHeader("Refusal-Code") !== "stale") return;
    const answer = await fetch(address, { headers: { "HX-Request": "true" } }).catch(() => null);
    const html = answer?.ok && (await answer.text().catch(() => ""));
    if (!html || !dialog.open || !dialog.contains(elt)) return;

    const edited = new Map([...dialog.querySelectorAll(FIELDS)].filter(isEdited).map((field) => [fieldKey(field), field]));
    const unfolded = [...dialog.querySelectorAll("details[open]")].map(foldKey);
    htmx.swap(dialog, html, { swapStyle: "innerHTML" }, { eventInfo: { target: document.body } });
    for (const field of dialog.querySelectorAll(FIELDS)) {
      const property = isTick(field) ? "checked" : "value";
      if (edited.has(fieldKey(field))) field[property] = edited.get(fieldKey(field))[property];
    }
    for (const fold of dialog.querySelectorAll("details")) fold.open ||= unfolded.includes(foldKey(fold));
    // The focus goes to the refusal, so that a second Enter presses nothing.
    const refusal = dialog.querySelector("[data-refusal]");
    if (refusal) Object.assign(refusal, { textContent: xhr.responseText, hidden: false, tabIndex: -1 }).focus();
  });
})();
