// The running total of a table's bags, and the opening of a mystery envelope.
"use strict";

(() => {
  const total = document.querySelector(".running-total");
  const form = document.querySelector("form.bags");

  // Only plain figures are added up here. The server reads everything else, such as 60k.
  const chips = (text) => (/^\s*(\d+|\d{1,3}([.,' ]\d{3})+)?\s*$/.test(text) ? Number(text.replace(/\D/g, "")) : NaN);

  function tally() {
    const boxes = [...form.querySelectorAll("[data-bag]")];
    const sum = (read) => boxes.reduce((chipsSoFar, box) => chipsSoFar + chips(read(box)), 0);
    const here = sum((box) => box.value);
    const all = Number(total.dataset.bagged) - sum((box) => form.elements[`initial-${box.name}`].value) + here;
    const write = (number) => number.toLocaleString(total.dataset.locale.replaceAll("_", "-"));
    form.querySelector("[data-tally]").textContent = Number.isNaN(all)
      ? ""
      : `This table: ${write(here)}. With it, ${write(all)} of ${write(Number(total.dataset.chips))} are bagged.`;
  }

  if (form) {
    // A milestone satellite's stacks are typed in the same kind of form, with no total.
    if (total) form.addEventListener("input", tally);
    // Enter goes to the next box, so that half a table is not saved by accident.
    form.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !event.target.matches("[data-bag]")) return;
      event.preventDefault();
      const stops = [...form.querySelectorAll("[data-bag], button")];
      stops[stops.indexOf(event.target) + 1]?.focus();
    });
    if (total) tally();
  }

  // The amounts that were left flick past, slower and slower, before the one that was drawn.
  document.addEventListener("htmx:afterSwap", ({ detail }) => {
    const envelope = detail.target.querySelector(".opening");
    if (!envelope?.dataset.others || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const card = envelope.querySelector(".card-inside");
    const drawn = card.textContent;
    const amounts = [...envelope.dataset.others.split("|"), drawn];
    envelope.classList.add("is-spinning");
    (function flick(turn, wait) {
      const isLast = wait > 420;
      card.textContent = isLast ? drawn : amounts[turn % amounts.length];
      if (isLast) envelope.classList.remove("is-spinning");
      else setTimeout(flick, wait, turn + 1, wait * 1.15);
    })(0, 50);
  });
})();
