// The search box by keyboard: type, choose with the arrows, and Enter does the likely thing.
"use strict";

(() => {
  const search = document.getElementById("search");
  const dialog = document.getElementById("dialog");
  const hasKeyboard = matchMedia("(pointer: fine)").matches;
  const roster = () => document.getElementById("roster");
  const rows = () => [...roster().querySelectorAll("li:has([data-likely])")];
  const typed = () => search.value.normalize().trim().replace(/\s+/g, " ");
  let chosen = 0;
  let early = null; // Enter was pressed before the matches had arrived.

  function mark() {
    chosen = Math.max(Math.min(chosen, rows().length - 1), 0);
    rows().forEach((row, index) => row.classList.toggle("chosen", !!typed() && index === chosen));
  }

  function go(asNew) {
    const row = asNew ? roster().querySelector(".new-player") : rows()[chosen];
    row?.querySelector("[data-likely]").click();
  }

  search.addEventListener("input", () => {
    chosen = 0;
    early = null;
  });

  search.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      chosen += event.key === "ArrowDown" ? 1 : -1;
      mark();
    } else if (event.key === "Enter" && typed()) {
      if (roster().dataset.typed === typed()) go(event.shiftKey);
      else early = { asNew: event.shiftKey };
    }
  });

  search.form.addEventListener("submit", (event) => event.preventDefault());
  search.form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.id === "namesake-note") go(true);
  });

  document.addEventListener("htmx:afterSettle", () => {
    mark();
    if (!early || roster().dataset.typed !== typed()) return;
    // Nobody has seen these matches, so money moves only if there can be no doubt who is meant.
    const { asNew } = early;
    early = null;
    if (asNew || "certain" in roster().dataset) go(asNew);
  });

  // The next name may be half typed by the time that the last one is confirmed.
  let sent = "";
  document.addEventListener("htmx:beforeRequest", ({ detail }) => {
    if (detail.requestConfig.verb === "post") sent = search.value;
  });
  document.addEventListener("done", ({ target }) => {
    if (!search.form.contains(target) && !dialog.contains(target)) return;
    const next = search.value.startsWith(sent) ? search.value.slice(sent.length) : search.value;
    search.defaultValue = search.value = next; // The form is about to be reset to this.
    if (hasKeyboard) setTimeout(() => search.focus({ preventScroll: true }));
  }, true);

  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || dialog.open || event.target.matches("input, textarea, select")) return;
    event.preventDefault();
    search.select();
  });

  if (hasKeyboard) search.focus({ preventScroll: true });
})();
