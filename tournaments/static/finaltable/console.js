// The search box by keyboard: type, choose with the arrows, and Enter does the likely thing.
"use strict";

(() => {
  const TRIES = 3;
  const SEAT = /^t?\d{1,5} ?[-/.s ] ?\d{1,2}$/i;
  const search = document.getElementById("search");
  const desk = search.form;
  const dialog = document.getElementById("dialog");
  const hasKeyboard = matchMedia("(pointer: fine)").matches;
  const roster = () => document.getElementById("roster");
  const rows = () => [...roster().querySelectorAll("li")].filter((row) => row.querySelector("[data-likely]"));
  const typed = () => search.value.normalize().trim().replace(/\s+/g, " ");
  const matchesAreShown = () => roster().dataset.typed === typed();
  let moved = null; // The row that the arrows chose.
  let opensWhenShown = false;

  // -1 while the matches are too doubtful for one of them to be highlighted.
  function chosen() {
    if (moved !== null) return Math.max(Math.min(moved, rows().length - 1), 0);
    const first = rows().findIndex((row) => "first" in row.dataset);
    return first < 0 && !roster().dataset.register ? 0 : first;
  }

  function mark() {
    rows().forEach((row, index) => row.classList.toggle("chosen", !!typed() && index === chosen()));
  }

  function fill(text) {
    search.defaultValue = "";
    search.value = text;
    search.dispatchEvent(new Event("input", { bubbles: true }));
  }

  // The box is free for the next name at once, and sales go out in the order that they were typed.
  let queue = Promise.resolve();
  function register(fields) {
    const [name, address] = [typed(), roster().dataset.register];
    const body = new URLSearchParams({
      csrfmiddlewaretoken: desk.elements.csrfmiddlewaretoken.value,
      idempotency_key: newFormKey(),
      method: desk.elements.method.value,
      ...(desk.elements.no_bounty?.checked && { no_bounty: "on" }),
      ...fields,
    });
    desk.reset();
    fill("");
    queue = queue.then(() => send(address, body, name));
  }

  async function send(address, body, name, tries = TRIES) {
    let answer;
    try {
      const signal = AbortSignal.timeout(30000);
      answer = await fetch(address, { method: "POST", body, signal, headers: { "HX-Request": "true" } });
    } catch {
      if (tries > 1) return send(address, body, name, tries - 1); // The key makes it count once.
      return keep(name, "may not be registered. The server did not answer.");
    }
    if (!answer.ok) return keep(name, `was not registered. ${await answer.text().catch(() => "")}`);
    htmx.trigger(document.body, "done", JSON.parse(answer.headers.get("HX-Trigger")).done);
  }

  // A name that did not go through stays in view until it is dealt with.
  function keep(name, why) {
    const button = Object.assign(document.createElement("button"), {
      type: "button",
      className: "notice error",
      textContent: `${name} ${why}`,
      onclick() {
        button.remove();
        fill(name);
        search.focus();
      },
    });
    document.getElementById("not-registered").append(button);
  }

  function enter(asNew) {
    const selling = roster().dataset.register;
    const row = matchesAreShown() && !asNew ? rows()[chosen()] : null;
    const button = row?.querySelector("[data-likely]");
    if (button?.name === "player") register({ player: button.value, ticket: button.dataset.ticket ?? "" });
    else if (button && !row.matches(".new-player")) button.click();
    else if (!selling || SEAT.test(typed())) opensWhenShown = !matchesAreShown();
    else if (asNew || (row && !("first" in row.dataset))) register({ name: typed(), note: desk.elements.note?.value ?? "" });
    else register({ name: typed(), unseen: "yes" });
  }

  search.addEventListener("input", () => {
    moved = null;
    opensWhenShown = false;
  });

  desk.addEventListener("keydown", (event) => {
    if (event.isComposing || !typed()) return;
    if (event.target === search && ["ArrowDown", "ArrowUp"].includes(event.key)) {
      event.preventDefault();
      moved = chosen() + (event.key === "ArrowDown" ? 1 : -1);
      mark();
    } else if (event.key === "Enter" && (event.target === search || event.target.name === "note")) {
      enter(event.shiftKey || event.target !== search);
    }
  });
  desk.addEventListener("submit", (event) => event.preventDefault());

  document.addEventListener("htmx:afterSettle", () => {
    mark();
    if (!opensWhenShown || !matchesAreShown()) return;
    opensWhenShown = false;
    rows()[0]?.querySelector("button.line-main")?.click();
  });

  // After a button's action the box is cleared, unless the next name is already being typed.
  let searched = "";
  document.addEventListener("htmx:beforeRequest", ({ detail }) => {
    if (detail.requestConfig.verb === "post") searched = search.value;
  });
  document.addEventListener("done", ({ target }) => {
    const deals = target.closest("#final-table");
    if (deals?.getBoundingClientRect().top < 0) deals.scrollIntoView();
    if (!desk.contains(target) && !dialog.contains(target)) return;
    // The form is about to be reset to its default.
    search.defaultValue = search.value = search.value === searched ? "" : search.value;
    if (hasKeyboard) setTimeout(takeTyping);
  }, true);

  // A dialog that closes gives the box the focus but, after a click in it, not the caret.
  function takeTyping() {
    if (dialog.open) return;
    search.blur();
    search.focus({ preventScroll: true });
  }
  dialog.addEventListener("close", () => {
    const focused = document.activeElement;
    const isLost = focused === document.body || dialog.contains(focused);
    if (focused === search || (hasKeyboard && isLost)) takeTyping();
  });

  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || dialog.open || event.target.matches("input, textarea, select")) return;
    event.preventDefault();
    search.select();
  });

  if (hasKeyboard) search.focus({ preventScroll: true });
  else search.addEventListener("focus", () => desk.scrollIntoView());
})();
