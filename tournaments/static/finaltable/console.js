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

  // How this sale is paid. The form goes back to the usual terms for the next one.
  const terms = () => ({ method: desk.elements.method?.value, noBounty: !!desk.elements.no_bounty?.checked });
  const usualTerms = terms();
  let termsWereChosen = false;
  function setTerms({ method, noBounty }) {
    if (desk.elements.method) desk.elements.method.value = method;
    if (desk.elements.no_bounty) desk.elements.no_bounty.checked = noBounty;
  }
  desk.addEventListener("input", ({ target }) => (termsWereChosen ||= ["method", "no_bounty"].includes(target.name)));
  desk.addEventListener("reset", () => (termsWereChosen = false));

  // The usual way of paying is cash, unless "Stay on Owed" is ticked. This tab remembers the tick.
  const stayOwed = document.getElementById("stay-owed");
  const isUsual = (radio) => radio.value === usualTerms.method;
  function rememberStaying() {
    stayOwed.defaultChecked = stayOwed.checked;
    tabMemory.set(`stay-owed-${stayOwed.dataset.event}`, stayOwed.checked);
    usualTerms.method = stayOwed.checked ? "owed" : "cash";
    for (const radio of desk.elements.method) radio.defaultChecked = isUsual(radio);
  }
  if (stayOwed) {
    const remembered = tabMemory.take(`stay-owed-${stayOwed.dataset.event}`);
    if (remembered !== null) {
      stayOwed.checked = remembered;
      rememberStaying();
    }
    stayOwed.addEventListener("change", () => {
      rememberStaying();
      desk.elements.method.value = usualTerms.method;
    });
    dialog.addEventListener("htmx:afterSwap", ({ target }) => {
      for (const radio of target.querySelectorAll(".methods input")) radio.defaultChecked = isUsual(radio);
    });
  }

  // The box is free for the next name at once, and sales go out in the order that they were typed.
  let queue = Promise.resolve();
  function register(fields) {
    const sale = { name: typed(), address: roster().dataset.register, terms: terms() };
    sale.body = new URLSearchParams({
      csrfmiddlewaretoken: desk.elements.csrfmiddlewaretoken.value,
      method: sale.terms.method,
      ...(sale.terms.noBounty && { no_bounty: "on" }),
      ...shownFields(fields.player),
      ...fields,
    });
    keptSale()?.notice.remove();
    desk.reset();
    fill("");
    enqueue(sale);
  }

  // The price that the screen was drawn with, and how often this player had entered.
  function shownFields(player) {
    const inputs = desk.querySelectorAll(`[name^=price], [name="entered-${player}"]`);
    return Object.fromEntries([...inputs].map(({ name, value }) => [name, value]));
  }

  function enqueue(sale) {
    sale.body.set("idempotency_key", newFormKey());
    queue = queue.then(() => send(sale));
  }

  async function send(sale, tries = TRIES) {
    let answer, text;
    try {
      const signal = AbortSignal.timeout(30000);
      answer = await fetch(sale.address, { method: "POST", body: sale.body, signal, headers: { "HX-Request": "true" } });
      text = await answer.text();
    } catch {
      if (tries > 1) return send(sale, tries - 1); // The key makes it count once.
      return keep(sale, "may not be registered. The server did not answer.");
    }
    // The names behind this one do not wait for its question to be answered.
    if (answer.headers.has("Needs-Confirmation")) return void confirmSale(sale, JSON.parse(text));
    if (!answer.ok) return keep(sale, `was not registered. ${text}`);
    htmx.trigger(document.body, "done", JSON.parse(answer.headers.get("HX-Trigger")).done);
  }

  async function confirmSale(sale, asked) {
    const { questions } = asked;
    if (!(await askFirst(asked))) return keep(sale, `was not registered. ${questions.join(" ")}`);
    for (const question of questions) sale.body.append("confirmed", question);
    enqueue(sale);
  }

  // A name that did not go through stays in view until it is dealt with.
  const kept = [];
  function keep(sale, why) {
    const notice = Object.assign(document.createElement("button"), {
      type: "button",
      className: "notice error",
      textContent: `${sale.name} ${why}`,
      onclick() {
        notice.remove();
        setTerms(sale.terms);
        termsWereChosen = true;
        fill(sale.name);
        search.focus();
      },
    });
    kept.push({ ...sale, notice });
    document.getElementById("not-registered").append(notice);
  }

  // The refused sale that is being typed again, as it was typed or as its refusal spelled the name.
  function keptSale() {
    const highlighted = matchesAreShown() && rows()[chosen()]?.querySelector("strong")?.textContent;
    const names = [typed(), highlighted].filter(Boolean).map((name) => name.toLowerCase());
    return kept.find(({ name, notice }) => {
      const text = notice.textContent.toLowerCase();
      return notice.isConnected && names.some((one) => one === name.toLowerCase() || text.includes(` be ${one}.`));
    });
  }

  function offerKeptTerms() {
    if (!termsWereChosen) setTerms(keptSale()?.terms ?? usualTerms);
  }

  // Enter on a player who is already in opens their dialog. If the next name is typed instead, the
  // dialog gives way to it, whether or not it has appeared yet.
  let opening = null;
  function open(button) {
    opening = { button, sale: { name: typed(), terms: terms() } };
    button.click();
  }

  function giveWay() {
    const { button, sale } = opening;
    opening = null;
    htmx.trigger(button, "htmx:abort");
    if (dialog.open) dialog.close();
    if (!roster().dataset.register || !button.dataset.why) return;
    keep(sale, `was not registered. ${button.dataset.why}`);
    setTerms(usualTerms);
    termsWereChosen = false;
  }

  document.addEventListener("keydown", (event) => {
    if (!opening) return;
    if (isTyping(event) && (event.target === search || !takesText(event.target))) {
      giveWay();
      takeTyping();
    } else if (["Escape", "Tab"].includes(event.key)) {
      if (!dialog.open) htmx.trigger(opening.button, "htmx:abort");
      opening = null;
    }
  });
  document.addEventListener("pointerdown", () => (opening = null));

  function enter(asNew) {
    const selling = roster().dataset.register;
    const row = matchesAreShown() && !asNew ? rows()[chosen()] : null;
    const button = row?.querySelector("[data-likely]");
    // A name that stays in the box is replaced by the next one, and never joined to it.
    search.select();
    if (button?.name === "player") register({ player: button.value, ticket: button.dataset.ticket ?? "" });
    else if (button && !row.matches(".new-player")) open(button);
    else if (!selling || SEAT.test(typed())) opensWhenShown = !matchesAreShown();
    else if (asNew || (row && !("first" in row.dataset))) register({ name: typed(), note: desk.elements.note?.value ?? "" });
    else register({ name: typed(), unseen: "yes" });
  }

  search.addEventListener("input", () => {
    moved = null;
    opensWhenShown = false;
    // A phone's keyboard does not say which key was pressed.
    if (opening && !dialog.open) giveWay();
    offerKeptTerms();
  });

  desk.addEventListener("keydown", (event) => {
    if (event.isComposing || !typed()) return;
    if (event.target === search && ["ArrowDown", "ArrowUp"].includes(event.key)) {
      event.preventDefault();
      moved = chosen() + (event.key === "ArrowDown" ? 1 : -1);
      mark();
      offerKeptTerms();
    } else if (event.key === "Enter" && (event.target === search || event.target.name === "note")) {
      enter(event.shiftKey || event.target !== search);
    }
  });
  desk.addEventListener("submit", (event) => event.preventDefault());

  document.addEventListener("htmx:afterSettle", () => {
    mark();
    offerKeptTerms();
    if (!opensWhenShown || !matchesAreShown()) return;
    opensWhenShown = false;
    const button = rows()[0]?.querySelector("button.line-main");
    if (button) open(button);
  });

  // After a button's action the box is cleared, unless the next name is already being typed.
  let searched = "";
  let paidAs = "";
  document.addEventListener("htmx:beforeRequest", ({ detail }) => {
    if (detail.requestConfig.triggeringEvent?.type === "confirmed") return;
    if (detail.requestConfig.verb === "post") [searched, paidAs] = [search.value, JSON.stringify(terms())];
    // The name that led to this press has been used.
    if (detail.elt.matches("#roster li button") && document.activeElement !== search) isSpent = true;
  });
  document.addEventListener("done", ({ target }) => {
    const deals = target.closest("#final-table");
    if (deals?.getBoundingClientRect().top < 0) deals.scrollIntoView();
    if (!desk.contains(target) && !dialog.contains(target)) return;
    // The form is about to be reset to its default.
    search.defaultValue = search.value = search.value === searched ? "" : search.value;
    const next = terms();
    if (JSON.stringify(next) !== paidAs) {
      setTimeout(() => {
        setTerms(next);
        termsWereChosen = true;
      });
    }
    if (hasKeyboard) setTimeout(takeTyping);
  }, true);

  // A dialog that closes gives the box the focus but, after a click in it, not the caret.
  function takeTyping() {
    if (dialog.open) return;
    search.blur();
    search.focus({ preventScroll: true });
  }

  // The name that a dialog was opened for is selected, so that the next name replaces it.
  let isSpent = false;
  document.addEventListener("htmx:afterSwap", ({ detail }) => (isSpent ||= detail.target === dialog));
  search.addEventListener("input", () => (isSpent = false));
  search.addEventListener("pointerdown", () => (isSpent = false));
  search.addEventListener("focus", () => isSpent && search.select());
  dialog.addEventListener("close", () => {
    if (!dialog.open) opening = null;
    const focused = document.activeElement;
    const isLost = focused === document.body || dialog.contains(focused);
    if (focused === search || (hasKeyboard && isLost)) takeTyping();
  });

  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || dialog.open || takesText(event.target)) return;
    event.preventDefault();
    search.select();
  });

  document.addEventListener("click", ({ target }) => target.closest("[data-to-search]") && search.focus());

  if (hasKeyboard) search.focus({ preventScroll: true });
  else search.addEventListener("focus", () => desk.scrollIntoView());
})();
