// In the search for who is coming, Enter reserves for the match that is highlighted.
"use strict";

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.firstIn) return;
  const found = document.querySelector(event.target.dataset.firstIn);
  // Until the matches for this very text are on the screen, Enter only searches.
  if (found.dataset.typed !== event.target.elements.q.value) return;
  event.preventDefault();
  found.querySelector("button.primary")?.click();
});
