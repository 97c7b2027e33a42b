// Keeps a part of the page in step with the server. It counts down by itself and polls only to
// learn of changes, so it carries on while the server is away.
//
// Inside `root`, data-text="x" shows the value x, data-value="x" posts it with its form, and
// data-if="x" hides while x is empty.
//
// A TV runs this, and all that it imports, on Chromium 68.

import { describe, face } from "./clock.js";
import { knowsTime, learn, serverNow } from "./server-time.js";

const PATIENCE = 4000;
const TICK = 100;

const RELOAD = 205;

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function show(element, shown) {
  if (element.hidden === !!shown) element.hidden = !shown;
}

export function fill(root, view) {
  // A part marked data-own is filled from a view of its own.
  const each = (selector) => [...root.querySelectorAll(selector)].filter((one) => (one.closest("[data-own]") || root) === root);
  for (const element of each("[data-text]")) setText(element, view[element.dataset.text] || "");
  for (const input of each("[data-value]")) {
    const value = String(view[input.dataset.value] || 0);
    if (String(input.value) !== value) input.value = value;
  }
  for (const element of each("[data-if]")) show(element, view[element.dataset.if]);
  for (const name of ["paused", "on_break", "last_minute", "over"]) {
    root.classList.toggle(`is-${name.replace("_", "-")}`, !!view[name]);
  }
  root.style.setProperty("--progress", (view.progress || 0).toFixed(3));
}

export function follow(root, onTick = () => {}) {
  const first = JSON.parse(root.dataset.first);
  let { state, tag, rotates } = first;
  let heardAt = performance.now();
  let failures = 0;
  let refusal = "";
  let timer;
  let asked = 0;
  const isNewPage = !knowsTime();
  if (isNewPage) {
    const page = performance.getEntriesByType("navigation")[0] || {};
    learn(first.now, page.requestStart || 0, page.responseStart || heardAt);
  }

  function lostText() {
    if (refusal) return refusal;
    if (failures < 2) return "";
    return state.words.lost.replace("%s", face(performance.now() - heardAt));
  }

  function paint() {
    const view = { ...(state.lobby ? state.figures : describe(state, serverNow())), lost: lostText() };
    fill(root, view);
    onTick(view, state, rotates);
  }

  async function poll() {
    clearTimeout(timer);
    if (!root.isConnected) return;
    const turn = ++asked;
    const sent = performance.now();
    const stop = new AbortController();
    const deadline = setTimeout(() => stop.abort(), PATIENCE);
    try {
      const address = new URL(root.dataset.stateUrl, location.href);
      address.searchParams.set("tag", tag);
      const response = await fetch(address, {
        credentials: "same-origin",
        cache: "no-store",
        redirect: "manual",
        signal: stop.signal,
      });
      const received = performance.now();
      if (response.status === RELOAD) return location.reload();
      const answer = response.ok ? await response.json() : null;
      if (turn !== asked) return; // a later poll has overtaken this one
      const signedOut = response.type === "opaqueredirect" || response.status === 403;
      refusal = signedOut ? state.words.signed_out : "";
      if (response.status === 404) refusal = state.words.unpublished;
      failures = answer ? 0 : failures + 1;
      if (answer) {
        learn(answer.now, sent, received);
        heardAt = received;
        if (answer.state) ({ state, tag } = answer);
        rotates = answer.rotates;
      }
    } catch (error) {
      if (turn !== asked) return;
      failures += 1;
    } finally {
      clearTimeout(deadline);
    }
    const every = state.poll_ms || Number(root.dataset.pollMs);
    // The jitter keeps a room of phones from returning all at once after an outage.
    const wait = failures === 1 ? Math.min(every, 1000) : every * (0.9 + Math.random() / 5);
    timer = setTimeout(poll, document.hidden ? Math.max(wait, 5000) : wait);
    paint(); // Last, so that polling goes on if painting fails.
  }

  // Some devices stop performance.now() while asleep, and only the date shows that they slept.
  let drift = Date.now() - performance.now();
  const listening = new AbortController();
  const ticker = setInterval(() => {
    if (!root.isConnected) {
      clearInterval(ticker);
      return listening.abort();
    }
    const before = drift;
    drift = Date.now() - performance.now();
    if (Math.abs(drift - before) > 1000) poll();
    paint();
  }, TICK);
  const { signal } = listening;
  document.addEventListener("visibilitychange", () => document.hidden || poll(), { signal });
  window.addEventListener("online", poll, { signal });

  timer = setTimeout(poll, isNewPage ? 0 : Number(root.dataset.pollMs));
  paint();
}
