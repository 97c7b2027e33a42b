import { showDraw } from "./tv-draw.js";
import { follow } from "./live.js";

const root = document.querySelector(".tv");
const PAGE_SECONDS = 8;
const ROWS = 9;
const CHIMES = { minute: [880, 880], level: [523, 659, 784, 1047], break: [784, 659, 523] };

// Sound. Browsers keep a page silent until someone has touched it.

const audio = new AudioContext();
const soundButton = root.querySelector("#sound");
let muted = false;

function chime(name) {
  root.dispatchEvent(new CustomEvent("chime", { detail: name, bubbles: true }));
  if (muted || audio.state !== "running") return;
  CHIMES[name].forEach((frequency, index) => {
    const at = audio.currentTime + index * 0.3;
    const tone = new OscillatorNode(audio, { frequency, type: "triangle" });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0.6, at);
    volume.gain.exponentialRampToValueAtTime(0.001, at + 1.2);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + 1.2);
  });
}

function showSound() {
  const on = !muted && audio.state === "running";
  soundButton.textContent = on ? "Mute" : "Turn sound on";
  soundButton.classList.toggle("is-needed", !muted && !on);
}

audio.addEventListener("statechange", showSound);
soundButton.addEventListener("click", async (event) => {
  event.stopPropagation();
  muted = !muted && audio.state === "running";
  await audio.resume();
  showSound();
  chime("minute"); // so that the volume can be set
});
for (const name of ["click", "keydown"]) {
  document.addEventListener(name, (event) => event.target === soundButton || audio.resume());
}
showSound();

let before = null;

function soundChanges(view) {
  if (before && view.playing) {
    if (!before.playing || view.level !== before.level) chime(view.on_break ? "break" : "level");
    else if (before.left > 60_000 && view.last_minute) chime("minute");
  }
  before = view;
}

// The screen.

function keepAwake() {
  if (!document.hidden) navigator.wakeLock?.request("screen").catch(() => {});
}
document.addEventListener("visibilitychange", keepAwake);
keepAwake();

const fullScreen = root.querySelector("#full-screen");
fullScreen.hidden = !document.fullscreenEnabled;
fullScreen.addEventListener("click", () => {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
  keepAwake();
});

let resting;
function wake() {
  root.classList.remove("is-resting");
  clearTimeout(resting);
  resting = setTimeout(() => root.classList.add("is-resting"), 4000);
}
for (const name of ["pointermove", "pointerdown", "keydown"]) document.addEventListener(name, wake);
wake();

// Long figures shrink to their box. The stylesheet divides by --length.
function fitText() {
  for (const element of root.querySelectorAll("[data-fit]")) {
    const length = String(element.textContent.trim().length);
    if (element.style.getPropertyValue("--length") !== length) {
      element.style.setProperty("--length", length);
    }
  }
}

// With a long message and every line in use, the whole page shrinks until it fits.
let fitted;
function fitPage(view, state) {
  const key = [view.row, state.revision, innerWidth, innerHeight].join();
  if (key === fitted) return;
  fitted = key;
  const spills = (part) => part.scrollHeight > part.clientHeight + 1;
  for (let shrink = 1; shrink > 0.7; shrink -= 0.03) {
    root.style.setProperty("--shrink", shrink);
    if (![...root.querySelectorAll("section")].some(spills)) break;
  }
}

// Lists too long for the screen turn their own pages.
const shown = new Map();

const turn = () => Math.floor(performance.now() / 1000 / PAGE_SECONDS);
function showRows(list, rows, wanted = turn()) {
  const pages = Math.max(Math.ceil(rows.length / ROWS), 1);
  const page = wanted % pages;
  const visible = rows.slice(page * ROWS, (page + 1) * ROWS);
  const key = JSON.stringify(visible);
  if (shown.get(list) === key) return;
  shown.set(list, key);
  const longest = Math.max(1, ...rows.map((cells) => cells.join("").length));
  list.style.setProperty("--length", longest);
  // A short last page keeps the height of a full one.
  while (pages > 1 && visible.length < ROWS) visible.push(["\u00a0"]);
  list.replaceChildren(
    ...visible.map((cells) => {
      const item = document.createElement("li");
      for (const text of cells) item.appendChild(document.createElement("span")).textContent = text;
      return item;
    }),
  );
}

follow(root, (view, state) => {
  soundChanges(view);
  const prizes = state.deal.length ? state.deal : state.prizes.slice(0, state.prizes_to_win);
  // The envelopes take turns with the prizes, once each list has shown all its pages.
  const [prizePages, envelopePages] = [prizes, state.envelopes].map((rows) => Math.ceil(rows.length / ROWS));
  const page = turn() % Math.max(prizePages + envelopePages, 1);
  const isEnvelopes = envelopePages > 0 && page >= prizePages;
  root.querySelector("#list-title").textContent = isEnvelopes ? "Envelopes left" : view.prizes_label;
  showRows(root.querySelector("#prizes"), isEnvelopes ? state.envelopes : prizes, isEnvelopes ? page - prizePages : page);
  showDraw(root.querySelector(".draw"), state, chime);
  showRows(root.querySelector("#winners"), state.winners);
  fitText();
  fitPage(view, state);
});
