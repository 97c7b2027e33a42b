// Keeps a part of the page in step with the server. It counts down by itself and polls only to
// learn of changes, so it carries on while the server is away.
//
// Inside `root`, data-text="x" shows the value x, data-value="x" posts it with its form, and
// data-if="x" hides while x is empty.

import { describe, face } from "./clock.js";
import { knowsTime, learn, serverNow } from "./server-time.js";

const PATIENCE = 4000;
const TICK = 100;

export function follow(root, onTick = () => {}) {
  const every = Number(root.dataset.pollMs);
  const first = JSON.parse(root.dataset.first);
  let { state, tag } = first;
  let heardAt = performance.now();
  let failures = 0;
  let refusal = "";
  let timer;
  let asked = 0;
  const isNewPage = !knowsTime();
  if (isNewPage) {
    const page = performance.getEntriesByType("navigation")[0];
    learn(first.now, page?.requestStart ?? 0, page?.responseStart || heardAt);
  }

  function lostText() {
    if (refusal) return refusal;
    if (failures < 2) return "";
    const away = face(performance.now() - heardAt);
    return `No connection to the server for ${away}. This clock is running by itself.`;
  }

  function paint() {
    const view = { ...describe(state, serverNow()), lost: lostText() };
    for (const element of root.querySelectorAll("[data-text]")) {
      const text = view[element.dataset.text] ?? "";
      if (element.textContent !== text) element.textContent = text;
    }
    for (const input of root.querySelectorAll("[data-value]")) {
      const value = String(view[input.dataset.value] ?? 0);
      if (String(input.value) !== value) input.value = value;
    }
    for (const element of root.querySelectorAll("[data-if]")) {
      const hidden = !view[element.dataset.if];
      if (element.hidden !== hidden) element.hidden = hidden;
    }
    for (const name of ["paused", "on_break", "last_minute", "over"]) {
      root.classList.toggle(`is-${name.replace("_", "-")}`, view[name]);
    }
    root.style.setProperty("--progress", view.progress.toFixed(3));
    onTick(view, state);
  }

  async function poll() {
    clearTimeout(timer);
    if (!root.isConnected) return;
    const turn = ++asked;
    const sent = performance.now();
    const stop = new AbortController();
    const deadline = setTimeout(() => stop.abort(), PATIENCE);
    try {
      const response = await fetch(`${root.dataset.stateUrl}?tag=${tag}`, {
        cache: "no-store",
        redirect: "manual",
        signal: stop.signal,
      });
      const received = performance.now();
      const answer = response.ok ? await response.json() : null;
      if (turn !== asked) return; // a later poll has overtaken this one
      const signedOut = response.type === "opaqueredirect" || response.status === 403;
      refusal = signedOut ? "Signed out. Reload the page to sign in." : "";
      if (response.status === 404) refusal = "This event is no longer published.";
      failures = answer ? 0 : failures + 1;
      if (answer) {
        learn(answer.now, sent, received);
        heardAt = received;
        if (answer.state) ({ state, tag } = answer);
      }
    } catch {
      if (turn !== asked) return;
      failures += 1;
    } finally {
      clearTimeout(deadline);
    }
    paint();
    // The jitter keeps a room of phones from returning all at once after an outage.
    const wait = failures === 1 ? Math.min(every, 1000) : every * (0.9 + Math.random() / 5);
    timer = setTimeout(poll, document.hidden ? Math.max(wait, 5000) : wait);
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

  paint();
  timer = setTimeout(poll, isNewPage ? 0 : every);
}
