// The TV page. It chooses a scene, and fits it to the screen. It runs on Chromium 68.

import { follow, setText, show } from "./live.js";
import { showBoard } from "./tv-board.js";
import { showDraw } from "./tv-draw.js";
import { isNew, showRows, turn } from "./tv-lists.js";
import { showLobby } from "./tv-lobby.js";
import { chime, soundChanges } from "./tv-sound.js";

const root = document.querySelector(".tv");
const part = (selector) => root.querySelector(selector);
const ROWS = 9;

function keepAwake() {
  if (!document.hidden && navigator.wakeLock) navigator.wakeLock.request("screen").catch(() => {});
}
document.addEventListener("visibilitychange", keepAwake);
keepAwake();

const page = document.documentElement;
show(part("#full-screen"), document.fullscreenEnabled || document.webkitFullscreenEnabled);
part("#full-screen").addEventListener("click", () => {
  const isFull = document.fullscreenElement || document.webkitFullscreenElement;
  if (isFull) (document.exitFullscreen || document.webkitExitFullscreen).call(document);
  else (page.requestFullscreen || page.webkitRequestFullscreen).call(page);
  keepAwake();
});

const isPressed = (button) => button.getAttribute("aria-pressed") === "true";
for (const button of root.querySelectorAll("[aria-pressed]")) {
  button.addEventListener("click", () => button.setAttribute("aria-pressed", !isPressed(button)));
}

let resting;
function wake() {
  root.classList.remove("is-resting");
  clearTimeout(resting);
  resting = setTimeout(() => root.classList.add("is-resting"), 4000);
}
for (const name of ["pointermove", "pointerdown", "keydown"]) document.addEventListener(name, wake);
wake();

// Text is as large as --size, but no wider than --room, and no smaller than --least.
function fitText() {
  for (const element of root.querySelectorAll("[data-fit], .rows")) {
    const length = Number(element.style.getPropertyValue("--length")) || element.textContent.trim().length;
    if (element.matches("[data-fit]") && !isNew(element, length)) continue;
    const style = getComputedStyle(element);
    const [size, room, least] = ["--size", "--room", "--least"].map((name) => Number(style.getPropertyValue(name)));
    const fit = Math.max(least, Math.min(size, room / Math.max(length, 1) / 0.64)).toFixed(2);
    if (element.style.getPropertyValue("--fit") !== fit) element.style.setProperty("--fit", fit);
  }
}

// With a long message and every line in use, the whole page shrinks until it fits.
function fitPage(changes) {
  if (!isNew(root, [changes, innerWidth, innerHeight])) return;
  const spills = (section) => section.scrollHeight > section.clientHeight + 1;
  for (let shrink = 1; shrink > 0.6; shrink -= 0.03) {
    root.style.setProperty("--shrink", shrink);
    if (![...root.querySelectorAll("section")].some(spills)) break;
  }
}

function showPicture(holder, address) {
  const picture = holder.querySelector("img") || holder;
  show(holder, address);
  if (address && picture.getAttribute("src") !== address) picture.src = address;
}

function showLook({ colour, logo, qr, room }, isLost) {
  if (isNew(page, colour)) root.style.setProperty("--felt", colour || null);
  showPicture(part("#logo"), logo);
  const code = qr && !isLost && (room || "remote" in root.dataset) ? `${qr}?${encodeURIComponent(room)}` : "";
  for (const figure of root.querySelectorAll(".qr")) showPicture(figure, code);
}

function showLegend(view, state) {
  const legend = part("#legend");
  const chips = state.chips.filter((chip) => view.row <= chip.last_row);
  show(legend, chips.length);
  if (!isNew(legend, chips)) return;
  legend.textContent = "";
  for (const { value, colour } of chips) {
    const item = legend.appendChild(document.createElement("li"));
    item.textContent = value;
    item.style.setProperty("--chip", colour);
  }
}

// The envelopes take turns with the prizes, once each list has shown all its pages.
function showPrizes(view, state) {
  const prizes = state.deal.length ? state.deal : state.prizes.slice(0, state.prizes_to_win);
  const [prizePages, envelopePages] = [prizes, state.envelopes].map((rows) => Math.ceil(rows.length / ROWS));
  const at = turn() % Math.max(prizePages + envelopePages, 1);
  const isEnvelopes = envelopePages > 0 && at >= prizePages;
  setText(part("#list-title"), isEnvelopes ? part("#list-title").dataset.envelopes : view.prizes_label);
  showRows(part("#prizes"), isEnvelopes ? state.envelopes : prizes, ROWS, isEnvelopes ? at - prizePages : at);
}

function showWinners({ winners, first_place: firstPlace, day, field_size: fieldSize }) {
  const hasChampion = winners.filter(([place]) => place === firstPlace).length === 1;
  show(part("#champion"), hasChampion);
  show(part("#results-title"), !hasChampion);
  setText(part("#champion-name"), hasChampion ? winners[0][1] : "");
  setText(part("#champion-prize"), hasChampion ? winners[0][2] : "");
  setText(part("#day"), day);
  setText(part("#field-size"), fieldSize);
  showRows(part("#winners"), winners.slice(hasChampion ? 1 : 0), hasChampion ? 8 : 18);
}

function showEvent(view, state, rotates) {
  soundChanges(view, state);
  showPrizes(view, state);
  showLegend(view, state);
  const hasBoard = showBoard(view, state, rotates);
  if (state.over) showWinners(state);
  return state.over ? "winners" : hasBoard ? "board" : "clock";
}

follow(root, (view, state, rotates = isPressed(part("#rotate"))) => {
  showLook(state.look, view.lost);
  if (state.lobby) {
    showLobby(state);
    show(part("#calls"), false);
  }
  const scene = state.lobby ? "lobby" : showEvent(view, state, rotates);
  for (const section of root.querySelectorAll("[data-scene]")) show(section, section.dataset.scene === scene);
  showDraw(part(".draw"), state, chime);
  fitText();
  fitPage([scene, view.row, state.revision, turn(), part("#board-rows").textContent, part("#calls").children.length, part("#calls").hidden]);
});
