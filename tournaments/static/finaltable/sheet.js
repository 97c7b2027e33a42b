// A preview's grid: reading the file again after a correction, and marking the block to read.
"use strict";

(() => {
  const form = document.querySelector("[data-again]").form;
  const grid = form.querySelector("[data-grid]");
  const PLACE = `sheet-place ${location.pathname}`;
  form.querySelectorAll("[data-corrections] [data-without-script]").forEach((part) => (part.hidden = true));

  // The page loads afresh, so the grid's place is kept for the next column that is to be named.
  function readAgain(changed) {
    if (grid?.closest("section").contains(changed)) {
      sessionStorage.setItem(PLACE, JSON.stringify([grid.getBoundingClientRect().top, grid.scrollLeft]));
    }
    form.querySelector("[data-again]").click();
  }

  const place = JSON.parse(sessionStorage.getItem(PLACE));
  sessionStorage.removeItem(PLACE);
  if (place && grid) {
    grid.scrollLeft = place[1];
    if (!form.querySelector(".question.open")) scrollBy(0, grid.getBoundingClientRect().top - place[0]);
  }

  form.addEventListener("change", ({ target }) => target.closest("[data-corrections]") && readAgain(target));
  if (!grid) return;

  const marking = form.querySelector("[data-marking]");
  const button = marking.querySelector("button");
  const hint = marking.querySelector("[role=status]");
  let corner = null;
  marking.hidden = false;

  button.addEventListener("click", () => {
    const isOn = grid.classList.toggle("marking");
    button.setAttribute("aria-pressed", isOn);
    hint.textContent = isOn ? "Press the block’s first cell, with its header." : "";
    corner?.classList.remove("corner");
    corner = null;
  });

  grid.addEventListener("click", ({ target }) => {
    const cell = target.closest("[data-row] td");
    if (!cell || !grid.classList.contains("marking")) return;
    cell.classList.add("corner");
    if (!corner) {
      corner = cell;
      hint.textContent = "Now press its last cell.";
      return;
    }
    const letters = grid.querySelector("thead tr").cells;
    const addressOf = (one) => letters[one.cellIndex].dataset.letter + one.parentElement.dataset.row;
    form.elements.block.value = `${addressOf(corner)}:${addressOf(cell)}`;
    readAgain(grid);
  });
})();
