// The messages at the foot of the screen. Most fade. One that asks something of its reader, such
// as money to hand back, stays until it is dismissed, and later messages do not replace it.
"use strict";

function toast(text, { isError = false, stays = false } = {}) {
  const SHORTEST_MS = isError ? 9000 : 4000;
  const MS_A_LETTER = 70;
  const holder = document.getElementById("toasts");
  const note = Object.assign(document.createElement("p"), { className: "toast", textContent: text });
  note.classList.toggle("error", isError);
  note.classList.toggle("stays", stays);
  holder.querySelectorAll(".toast:not(.stays)").forEach((earlier) => earlier.remove());
  // A bar of buttons at the foot of the screen stays in view.
  const bar = document.querySelector(".sell-bar, .save-bar")?.getBoundingClientRect();
  const isInTheWay = bar && bar.top > innerHeight / 2 && bar.top < innerHeight;
  holder.style.bottom = isInTheWay ? `${innerHeight - bar.top + 8}px` : "";
  // The list grows upwards, so that no button in it moves under a finger.
  holder.prepend(note);
  if (!stays) return void setTimeout(() => note.remove(), Math.max(SHORTEST_MS, text.length * MS_A_LETTER));
  const dismiss = () => {
    note.remove();
    showNewestThatStays(holder);
  };
  note.append(Object.assign(document.createElement("button"), { type: "button", onclick: dismiss }));
  showNewestThatStays(holder);
}

// A pile of messages would cover a phone. The earlier ones wait behind the newest, which counts them.
function showNewestThatStays(holder) {
  const [newest, ...earlier] = holder.querySelectorAll(".toast.stays");
  if (!newest) return;
  earlier.forEach((note) => (note.hidden = true));
  newest.hidden = false;
  newest.querySelector("button").textContent = earlier.length ? `OK (${earlier.length} more)` : "OK";
}
