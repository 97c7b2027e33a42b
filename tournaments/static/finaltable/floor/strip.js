// The small clocks on staff pages and the venue's page. The console replaces its own after every
// change, so each new one is taken up.

import { follow } from "./live.js";

const followed = new WeakSet();

function takeUp() {
  for (const strip of document.querySelectorAll("[data-follow]")) {
    if (followed.has(strip)) continue;
    followed.add(strip);
    follow(strip);
  }
}

document.addEventListener("htmx:afterSwap", takeUp);
takeUp();
