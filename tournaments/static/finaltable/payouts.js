// Shows only the boxes that the chosen way of paying reads, and keeps the planner's address shareable.
"use strict";

(() => {
  for (const form of document.querySelectorAll("form[data-chooser]")) {
    const show = () => {
      const chosen = form.elements[form.dataset.chooser].value;
      for (const box of document.querySelectorAll("[data-for]")) {
        box.hidden = !box.dataset.for.split(" ").includes(chosen);
      }
    };
    form.addEventListener("input", show);
    show();
  }

  // In one column the preview would be out of sight, a screen or more above the form.
  const preview = document.getElementById("preview");
  if (preview && matchMedia("(max-width: 860px)").matches) document.getElementById("plan")?.after(preview);

  // A non-cash prize added on this page is not someone else's change to the event.
  document.getElementById("non-cash")?.addEventListener("done", () => {
    const { seen } = document.getElementById("plan").elements;
    seen.value = Number(seen.value) + 1;
  });

  const planner = document.getElementById("planner");
  if (!planner) return;

  function markFault() {
    const fault = document.querySelector("[data-fault]")?.dataset.fault;
    for (const input of planner.querySelectorAll("input[type=text]")) {
      input.setAttribute("aria-invalid", String(input.name === fault));
      if (input.name === fault) input.closest("details")?.setAttribute("open", "");
    }
  }
  markFault();

  document.addEventListener("htmx:afterSettle", () => {
    markFault();
    const unshared = ["csrfmiddlewaretoken", "idempotency_key"];
    const query = new URLSearchParams([...new FormData(planner)].filter(([name, text]) => text && !unshared.includes(name)));
    history.replaceState(null, "", `${planner.dataset.page}?${query}`);
  });

  // Enter in a box would press Apply, which is a director's deliberate act.
  planner.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("input")) event.preventDefault();
  });
})();
