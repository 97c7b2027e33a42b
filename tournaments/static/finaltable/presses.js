// A press does what the screen showed when the finger came down, once.
//
// This holds for every button that posts, in the console and the admin, with nothing in its markup:
// - the second half of a double tap lands on a shield, whatever has been drawn there since;
// - a button that has just appeared, moved or changed its meaning waits a moment;
// - a refresh waits while a finger is down.
"use strict";

// A few words at the top of the screen on why a press did nothing.
const pressNote = (() => {
  const note = Object.assign(document.createElement("p"), { className: "press-note" });
  note.setAttribute("role", "alert");
  let timer;
  return (text, lasts = 4000) => {
    note.textContent = text;
    (document.querySelector("dialog[open]") ?? document.body).append(note);
    clearTimeout(timer);
    timer = setTimeout(() => note.remove(), lasts);
  };
})();

(() => {
  const DOUBLE_TAP_MS = 600;
  const STEADY_MS = 400; // Less than it takes to see a button and reach it.
  const LONGEST_PRESS_MS = 3000;
  const NUDGE_PX = 12;
  const BUTTONS = "button, input[type=submit]";
  const CHANGES_THE_SCREEN = "a[href], [data-close], [data-question] button, .toast button, button[hx-target='#dialog'], [hx-target='#dialog'] button";
  const MOVED = "The screen changed as you pressed, so nothing was done. Look, and press again.";
  const REPEATED = "A double press counts once.";

  function posts(button) {
    if (button.matches("[hx-post], [data-posts]")) return true;
    if (button.type !== "submit" || button.hasAttribute("hx-get")) return false;
    return !!button.form?.matches("[method=post], [hx-post]");
  }

  function actionAt(target) {
    const button = target.closest?.(BUTTONS);
    return button && posts(button) ? button : null;
  }

  // Equal for a button and the copy of it that a refresh draws.
  function meaning(button) {
    if (button.hasAttribute("data-posts")) return button.closest("[data-question]").textContent;
    const form = button.hasAttribute("hx-post") ? null : button.form;
    const fields = form?.querySelectorAll("[type=hidden]:not([name=csrfmiddlewaretoken], [name=idempotency_key], [name^=receipts-], [name^=entered-], [name^='saw:'])");
    return JSON.stringify([
      (form ?? button).getAttribute("hx-post") ?? form.getAttribute("action"),
      button.getAttribute("aria-label") ?? button.textContent,
      [button, ...(fields ?? [])].map(({ name, value }) => [name, value]),
    ]);
  }

  // An open dialog lies above everything outside it.
  const topLayer = () => document.querySelector("dialog[open]") ?? document.body;

  const say = (text) => pressNote(text, text === MOVED ? 4000 : 1500);

  function refuse(event, text) {
    event.preventDefault();
    event.stopImmediatePropagation();
    say(text);
  }

  // The shield

  const shield = Object.assign(document.createElement("div"), { className: "press-shield" });
  let shieldTimer = null;

  function raiseShield(x, y, lasts = DOUBLE_TAP_MS) {
    Object.assign(shield.style, { left: `${x}px`, top: `${y}px` });
    topLayer().append(shield);
    clearTimeout(shieldTimer);
    shieldTimer = setTimeout(lowerShield, lasts);
    // The second tap may come down on the next page.
    tabMemory.set("tap", { x, y, until: Date.now() + lasts });
  }

  function lowerShield() {
    if (finger?.target === shield) return void (shieldTimer = setTimeout(lowerShield, 50));
    shieldTimer = null;
    shield.remove();
  }

  shield.addEventListener("mousedown", (event) => event.preventDefault()); // The focus stays.

  // Buttons that have not kept still

  let places = new Map();
  const steadyAt = new Map();
  const awaitingAnswer = new Set();

  function measure() {
    const found = new Map();
    for (const button of document.querySelectorAll(BUTTONS)) {
      if (!posts(button)) continue;
      const { x, y, width } = button.getBoundingClientRect();
      if (!width) continue;
      const what = meaning(button);
      found.set(what, [...(found.get(what) ?? []), { button, x, y, down: y + scrollY }]);
    }
    return found;
  }

  const near = (one, other) => Math.abs(one - other) <= NUDGE_PX;
  const samePlace = (a, b) => near(a.x, b.x) && (near(a.y, b.y) || near(a.down, b.down));

  function unsteady(what, lasts) {
    steadyAt.set(what, Math.max(steadyAt.get(what) ?? 0, performance.now() + lasts));
  }

  let markTimer;
  function markUnsteady() {
    const now = performance.now();
    for (const [what, at] of steadyAt) if (at <= now) steadyAt.delete(what);
    for (const button of document.querySelectorAll("[data-unsteady]")) delete button.dataset.unsteady;
    for (const what of [...steadyAt.keys(), ...awaitingAnswer]) {
      for (const { button } of places.get(what) ?? []) button.dataset.unsteady = "";
    }
    clearTimeout(markTimer);
    if (steadyAt.size) markTimer = setTimeout(markUnsteady, Math.min(...steadyAt.values()) - now);
  }

  function screenChanged() {
    if (shieldTimer && shield.parentNode !== topLayer()) topLayer().append(shield);
    const before = places;
    places = measure();
    for (const [what, spots] of places) {
      const stayed = spots.every((spot) => before.get(what)?.some((old) => samePlace(old, spot)));
      if (!stayed) unsteady(what, STEADY_MS);
    }
    markUnsteady();
  }

  function unsteadyAt(x, y) {
    return [...topLayer().querySelectorAll("[data-unsteady]")].find((button) => {
      const box = button.getBoundingClientRect();
      return box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
    });
  }

  new MutationObserver(screenChanged).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["hidden", "open"],
  });
  // What the user moves themselves is no surprise to them.
  for (const name of ["scroll", "resize", "input"]) {
    addEventListener(name, () => (places = measure()), { capture: true, passive: true });
  }
  places = measure();

  // While a finger is down

  let finger = null;
  let liftTimer;
  const heldBack = new Map();

  function liftIn(delay) {
    clearTimeout(liftTimer);
    liftTimer = setTimeout(() => {
      finger = null;
      for (const [target, type] of heldBack) target.dispatchEvent(new Event(type, { bubbles: true }));
      heldBack.clear();
    }, delay);
  }

  addEventListener("pointerdown", ({ target, clientX, clientY }) => {
    const button = actionAt(target);
    const waiting = !button && target !== shield && unsteadyAt(clientX, clientY);
    finger = { target, saw: button && meaning(button), waiting: waiting && meaning(waiting) };
    liftIn(LONGEST_PRESS_MS);
  }, true);
  addEventListener("pointercancel", () => liftIn(0), true);
  addEventListener("pointerup", () => {
    // A browser may send no click at all for a button that has gone.
    if (finger?.saw && !finger.target.getClientRects().length) say(MOVED);
    liftIn(150); // On a touch screen the click comes a little later.
  }, true);

  document.addEventListener("htmx:beforeSwap", (event) => {
    const { verb, triggeringEvent: cause } = event.detail.requestConfig;
    if (!finger || verb !== "get" || !["changed", "input"].includes(cause?.type)) return;
    if (cause.target.closest("dialog")) return;
    event.preventDefault();
    heldBack.set(cause.target, cause.type);
  }, true);

  // The keyboard. Anything typed in between makes the second Enter a new action.

  let lastKeyAt = -Infinity;
  let keyIsRepeated = false;
  addEventListener("keydown", ({ key, repeat, timeStamp }) => {
    const presses = key === "Enter" || key === " ";
    keyIsRepeated = presses && (repeat || timeStamp - lastKeyAt < DOUBLE_TAP_MS);
    lastKeyAt = presses ? timeStamp : -Infinity;
  }, true);
  for (const name of ["input", "pointerdown"]) {
    addEventListener(name, ({ isTrusted }) => {
      if (isTrusted) [lastKeyAt, keyIsRepeated] = [-Infinity, false];
    }, true);
  }

  // The press itself

  let lastPressed = null;

  addEventListener("click", (event) => {
    const { target, clientX, clientY } = event;
    const button = actionAt(target);
    const what = button && meaning(button);
    if (event.detail && finger) {
      liftIn(0);
      if (finger.target === shield) {
        raiseShield(clientX, clientY);
        return refuse(event, REPEATED);
      }
      if (finger.waiting) return refuse(event, finger.waiting === lastPressed ? REPEATED : MOVED);
      // A touch screen also gives a button the taps that just miss it.
      const pressedAnother = finger.saw ? finger.saw !== what : !finger.target.isConnected;
      if (button && pressedAnother) return refuse(event, MOVED);
      if (button || target.closest(CHANGES_THE_SCREEN)) raiseShield(clientX, clientY);
    } else if (button && (keyIsRepeated || awaitingAnswer.has(what))) {
      keyIsRepeated = false;
      return refuse(event, REPEATED);
    }
    if (!button) return;
    lastPressed = what;
    unsteady(what, DOUBLE_TAP_MS);
    markUnsteady();
  }, true);

  document.addEventListener("htmx:beforeSend", ({ detail }) => {
    const { verb, triggeringEvent: cause } = detail.requestConfig;
    if (verb !== "post" || !["click", "submit", "confirmed"].includes(cause?.type)) return;
    const what = lastPressed;
    awaitingAnswer.add(what);
    detail.xhr.addEventListener("loadend", () => {
      awaitingAnswer.delete(what);
      markUnsteady();
    });
  });

  function shieldFromLastPage() {
    const tap = tabMemory.take("tap");
    const left = tap ? tap.until - Date.now() : 0;
    if (left > 0) raiseShield(tap.x, tap.y, Math.min(left, DOUBLE_TAP_MS));
  }
  addEventListener("pageshow", ({ persisted }) => persisted && shieldFromLastPage());
  shieldFromLastPage();
})();
