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

  form.addEventListener("input", ({ target }) => {
    if ("all" in target.dataset) {
      for (const buyer of buyers(scopeOf(target))) buyer.checked = target.checked;
    }
    show();
  });
  form.addEventListener("reset", () => setTimeout(show));
  document.addEventListener("htmx:afterSettle", show);
  show();
})();
