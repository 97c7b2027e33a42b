// The console's clock. The console replaces it after every change, so each new one is taken up.

import { follow } from "./live.js";

const followed = new WeakSet();

function takeUp() {
  const strip = document.querySelector(".clock-strip");
  if (!strip || followed.has(strip)) return;
  followed.add(strip);
  follow(strip);
}

document.addEventListener("htmx:afterSwap", takeUp);
takeUp();
