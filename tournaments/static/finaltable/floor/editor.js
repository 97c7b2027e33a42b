// The level editor: adds, moves and fills in rows. The server reads and checks them.

const form = document.querySelector("#level-editor");
const list = form.querySelector(".level-rows");
const ROUND = [1, 1.2, 1.5, 2, 3, 4, 5, 6, 8, 10, 12];
const AMOUNTS = ["small_blind", "big_blind", "ante", "bring_in", "small_bet", "big_bet", "no_limit_small_blind", "no_limit_big_blind", "no_limit_ante"];
let unsaved = form.hasAttribute("data-unsaved");

const cell = (row, name) => row.querySelector(`[name=${name}]`);
const isLevel = (row) => cell(row, "kind").value === "level";
const levels = () => [...list.children].filter(isLevel);

function chips(input) {
  const [, digits, scale] = input.value.trim().toLowerCase().match(/^([\d.,' ]+)([km]?)$/) ?? [];
  if (!digits) return 0;
  if (!scale) return Number(digits.replace(/\D/g, ""));
  return Math.round(Number(digits.replace(",", ".")) * (scale === "k" ? 1e3 : 1e6)) || 0;
}

// The smallest chip that is still in play at this row, after the colour-ups above it.
function smallestChip(row) {
  const values = form.querySelector("#fill-from").dataset.chips.trim().split(" ").map(Number);
  const above = [...list.children].slice(0, [...list.children].indexOf(row));
  const gone = Math.max(0, ...above.map((other) => chips(cell(other, "colour_up"))));
  return values.find((value) => value > gone) ?? values.pop();
}

function raised(big, chip) {
  const power = 10 ** Math.floor(Math.log10(big));
  const higher = ROUND.map((round) => Math.round(round * power)).filter((next) => next >= big * 1.2 - 1e-6);
  return higher.find((next) => next % chip === 0 && next <= big * 2) ?? Math.ceil(higher[0] / chip) * chip;
}

// Half, or just over where the chips cannot make half. Nothing while the big blind is under a chip.
const smallFor = (big, chip) => (big < chip ? 0 : Math.ceil(big / 2 / chip) * chip);

function renumber() {
  let number = 0;
  let minutes = 0;
  for (const row of list.children) {
    number += isLevel(row);
    const name = isLevel(row) ? `Level ${number}` : `Break after level ${number}`;
    row.querySelector(".level-number").textContent = isLevel(row) ? number : "";
    for (const control of row.querySelectorAll("[data-label]")) {
      control.setAttribute("aria-label", `${name}: ${control.dataset.label}`);
    }
    minutes += Number(cell(row, "minutes").value) || 0;
  }
  const length = `${Math.floor(minutes / 60)} h ${String(minutes % 60).padStart(2, "0")} min`;
  form.querySelector("#level-total").textContent = `${number} levels, ${length}`;
}

// Every amount of a limit level rises in step with its small bet.
function raiseLimits(row, like) {
  const chip = smallestChip(row);
  const rise = raised(chips(cell(like, "small_bet")), 2 * chip) / chips(cell(like, "small_bet"));
  for (const name of AMOUNTS) cell(row, name).value = Math.ceil((chips(cell(like, name)) * rise) / chip - 1e-6) * chip || "";
}

function add(kind, after) {
  const row = document.querySelector(`#new-${kind}`).content.firstElementChild.cloneNode(true);
  if (after) after.after(row);
  else list.append(row);
  const rows = [...list.children];
  const like = rows.slice(0, rows.indexOf(row)).reverse().find((other) => isLevel(other) === isLevel(row));
  cell(row, "minutes").value = like ? cell(like, "minutes").value : isLevel(row) ? 20 : 10;
  if (kind === "level" && like) {
    for (const name of ["game", "betting", "ante_from"]) cell(row, name).value = cell(like, name).value;
  }
  if (kind === "level" && like && chips(cell(like, "small_bet"))) raiseLimits(row, like);
  else if (kind === "level" && like && chips(cell(like, "big_blind"))) {
    const big = raised(chips(cell(like, "big_blind")), smallestChip(row));
    cell(row, "big_blind").value = big;
    cell(row, "small_blind").value = smallFor(big, smallestChip(row));
    cell(row, "ante").value = chips(cell(like, "ante")) ? big : "";
  }
  cell(row, kind === "level" ? "big_blind" : "minutes").select();
  cell(row, kind === "level" ? "big_blind" : "minutes").focus();
}

// In a limit level the ante is stud's, so only the no-limit games of a mix are changed.
function setBigBlindAnte(row, wanted) {
  if (chips(cell(row, "no_limit_big_blind"))) {
    cell(row, "no_limit_ante").value = wanted ? cell(row, "no_limit_big_blind").value : "";
    cell(row, "ante_from").value = wanted ? "big_blind" : "";
  } else if (!chips(cell(row, "big_bet"))) {
    cell(row, "ante").value = wanted ? cell(row, "big_blind").value : "";
  }
}

const ACTIONS = {
  level: (row) => add("level", row),
  break: (row) => add("break", row),
  up(row, button) {
    row.previousElementSibling?.before(row);
    button.focus();
  },
  down(row, button) {
    row.nextElementSibling?.after(row);
    button.focus();
  },
  remove(row) {
    const neighbour = row.nextElementSibling ?? row.previousElementSibling;
    row.remove();
    neighbour?.querySelector("[data-do=remove]").focus({ preventScroll: true });
  },
  length() {
    const minutes = form.querySelector("#every-length").value;
    const from = Math.max(Number(form.querySelector("#from-level").value), 1);
    if (minutes) for (const row of levels().slice(from - 1)) cell(row, "minutes").value = minutes;
  },
  antes: () => levels().forEach((row) => setBigBlindAnte(row, true)),
  "no-antes": () => levels().forEach((row) => setBigBlindAnte(row, false)),
};

form.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-do]");
  if (!button) return;
  ACTIONS[button.dataset.do](button.closest(".level-row"), button);
  unsaved = true;
  renumber();
});

// A small blind of half and a big-blind ante follow the big blind as it is typed.
let follows = {};
list.addEventListener("focusin", ({ target }) => {
  const row = target.closest(".level-row");
  list.querySelector(".is-chosen")?.classList.remove("is-chosen");
  row.classList.add("is-chosen");
  if (target.name !== "big_blind") return;
  const [big, small] = [chips(target), chips(cell(row, "small_blind"))];
  const half = small * 2 === big || small === smallFor(big, smallestChip(row));
  follows = { small: half || !small, ante: big && chips(cell(row, "ante")) === big };
});

list.addEventListener("input", ({ target }) => {
  const row = target.closest(".level-row");
  if (target.name === "big_blind") {
    if (follows.small) cell(row, "small_blind").value = smallFor(chips(target), smallestChip(row)) || "";
    if (follows.ante) cell(row, "ante").value = target.value;
  }
  unsaved = true;
  renumber();
});

// Enter goes down the column, as in a spreadsheet, and adds a level at the bottom.
form.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.key !== "Enter" || target.tagName !== "INPUT") return;
  event.preventDefault();
  if (["chip_set", "event_game"].includes(target.name) || target.type === "checkbox") return;
  if (!list.contains(target)) return form.querySelector("[data-do=length]").click();
  const column = [...list.querySelectorAll(`[name=${target.name}]:not([type=hidden])`)];
  const next = column[column.indexOf(target) + (event.shiftKey ? -1 : 1)];
  next?.focus();
  next?.select();
  if (!next && !event.shiftKey) form.querySelector("#add-level").click();
});

for (const name of ["chip_set", "event_game"]) form.elements[name].addEventListener("input", () => (unsaved = true));
form.querySelector("#show-games").addEventListener("change", ({ target }) => form.classList.toggle("shows-games", target.checked));
form.addEventListener("submit", () => (unsaved = false));
window.addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
renumber();
