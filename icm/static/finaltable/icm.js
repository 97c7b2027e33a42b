// Small helps on the deal pages and the calculator. Every figure comes from the server.
"use strict";

(() => {
  const fullScreen = document.querySelector("[data-full-screen]");
  if (fullScreen && document.fullscreenEnabled) {
    fullScreen.hidden = false;
    fullScreen.addEventListener("click", () =>
      document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen());
  }

  document.addEventListener("click", async ({ target }) => {
    const start = target.closest("a[data-keeps]");
    if (start) {
      const input = document.getElementById(start.dataset.keeps);
      const link = new URL(start.href);
      link.searchParams.set(input.name, input.value);
      start.href = link;
    }
    const copy = target.closest("[data-copy]");
    if (copy) {
      const input = document.getElementById(copy.dataset.copy);
      input.select();
      // A venue's own network is plain HTTP, where browsers withhold the clipboard API.
      if (navigator.clipboard) await navigator.clipboard.writeText(input.value);
      else document.execCommand("copy");
      copy.textContent = "Copied";
    }
  });

  // A new proposal appears at the top, which on a phone is out of sight.
  let proposed = false;
  document.addEventListener("done", ({ target }) => (proposed = target.id === "comparison"));
  document.addEventListener("htmx:afterSettle", ({ target }) => {
    if (!proposed || target.id !== "desk") return;
    proposed = false;
    target.querySelector(".deal")?.scrollIntoView({ block: "nearest" });
  });
})();
