// Selling to many: ticking a whole table, and the total to collect.
"use strict";

(() => {
  const form = document.getElementById("sell");
  if (!form) return;
  const buyers = (scope) => [...scope.querySelectorAll("[name=entry]:enabled")];
  const scopeOf = (box) => box.closest("[role=group]") ?? form;

  function show() {
    for (const box of form.querySelectorAll("[data-all]")) {
      const all = buyers(scopeOf(box));
      const ticked = all.filter((buyer) => buyer.checked).length;
      box.disabled = !all.length;
      box.checked = ticked > 0 && ticked === all.length;
      box.indeterminate = ticked > 0 && ticked < all.length;
    }
    const count = buyers(form).filter((buyer) => buyer.checked).length;
    const { currency, decimals, locale } = form.dataset;
    const total = new Intl.NumberFormat(locale.replaceAll("_", "-"), {
      style: "currency",
      currency,
      minimumFractionDigits: Number(decimals),
    }).format((count * form.elements.shown.value) / 10 ** decimals);
    form.querySelector("[data-total]").textContent = count ? `Sell ${count} for ${total}` : "Sell";
  }

  // A refresh keeps the ticks. One that was made before another sale to the same player, or before
  // the price changed, would then sell something that nobody asked for.
  const receiptsOf = (id) => form.elements[`receipts-${id}`]?.value;
  const changed = form.querySelector("[data-changed]");
  let before = null;
  document.addEventListener("htmx:beforeSwap", () => {
    const ticked = buyers(form).filter((buyer) => buyer.checked);
    before = {
      offer: form.elements.kind.value,
      ticks: ticked.map(({ value, dataset }) => ({ id: value, player: dataset.player, receipts: receiptsOf(value) })),
    };
  });

  function dropOutdatedTicks() {
    if (!before?.ticks.length) return;
    const isAnotherKind = form.elements.kind.value.split(":")[0] !== before.offer.split(":")[0];
    const outdated = before.ticks.filter(({ id, receipts }) => isAnotherKind || receiptsOf(id) !== receipts);
    for (const buyer of buyers(form)) buyer.checked &&= !outdated.some(({ id }) => id === buyer.value);
    const names = outdated.map(({ player }) => player).join(", ");
    const notes = [];
    if (form.elements.kind.value !== before.offer) notes.push(`What is on sale has changed. ${form.querySelector("h2").textContent}.`);
    if (names) notes.push(isAnotherKind ? `No longer ticked: ${names}.` : `No longer ticked, as they have just bought or gone out: ${names}.`);
    if (notes.length) Object.assign(changed, { textContent: notes.join(" "), hidden: false });
    before = null;
  }

  form.addEventListener("input", ({ target }) => {
    if ("all" in target.dataset) {
      for (const buyer of buyers(scopeOf(target))) buyer.checked = target.checked;
    }
    show();
  });
  form.addEventListener("reset", () => {
    changed.hidden = true;
    setTimeout(show);
  });
  document.addEventListener("htmx:afterSettle", () => {
    dropOutdatedTicks();
    show();
  });
  show();
})();
