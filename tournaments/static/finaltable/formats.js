// An event's form shows the fields of each format that is ticked.
"use strict";

for (const tick of document.querySelectorAll("input[name=formats]")) {
  const section = document.querySelector(`[data-format="${tick.value}"]`);
  const follow = () => (section.hidden = !tick.checked && !section.querySelector(".errorlist"));
  tick.addEventListener("change", follow);
  addEventListener("pageshow", follow); // Back puts the ticks as they were left.
}
