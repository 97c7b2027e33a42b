// An event's form shows only the fields that apply to what is ticked and typed.
"use strict";

for (const tick of document.querySelectorAll("input[name=formats]")) {
  const section = document.querySelector(`[data-format="${tick.value}"]`);
  const follow = () => (section.hidden = !tick.checked && !section.querySelector(".errorlist"));
  tick.addEventListener("change", follow);
  addEventListener("pageshow", follow); // Back puts the ticks as they were left.
}

{
  const form = document.querySelector("input[name=formats]").form;

  const isInUse = (name) => {
    const box = form.elements[name] || form.querySelector(`[name=formats][value="${name}"]`);
    return box.type === "checkbox" ? box.checked : box.value.trim() !== "";
  };

  // A box that was changed stays in view, since its value will be saved.
  const isChanged = (box) =>
    box.type === "checkbox" ? box.checked !== box.defaultChecked : box.value !== box.defaultValue;

  const showWhatApplies = () => {
    for (const box of form.querySelectorAll("[data-needs]")) {
      const field = box.closest(".field");
      const isWanted = isChanged(box) || box === document.activeElement;
      field.hidden = !(isInUse(box.dataset.needs) || isWanted || field.querySelector(".errorlist"));
    }
  };
  showWhatApplies();
  form.addEventListener("input", showWhatApplies);
  addEventListener("pageshow", showWhatApplies);

  // A rebuy usually costs the buy-in. With a fee ("100 + 10") or in a freeroll, the host must say.
  form.querySelector("[name=formats][value=rebuys]").addEventListener("change", ({ target }) => {
    const { buy_in: buyIn, rebuy_price: price } = form.elements;
    const isPlain = /[1-9]/.test(buyIn.value) && !buyIn.value.includes("+");
    if (!target.checked || price.value || !isPlain) return;
    price.value = buyIn.value;
    price.dispatchEvent(new Event("input", { bubbles: true }));
  });

  // An empty rounding box shows the unit that the event will get.
  form.addEventListener("htmx:afterSwap", () => {
    const outlook = form.querySelector("[data-unit]");
    if (outlook) form.elements.rounding_unit.placeholder = outlook.dataset.unit;
  });
}
