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
      copy.textContent = copy.dataset.copied;
    }
  });

  // What would go ahead on the recorded stacks waits while a recount is typed beside it.
  document.addEventListener("click", (event) => {
    const form = document.querySelector("[data-stacks]");
    if (!form || !event.target.closest("[data-needs-stacks]")) return;
    const digits = (text) => text.replace(/[\s.,'’]/g, "");
    const recounted = [...form.querySelectorAll("[name^=stack-]")].some(
      (input) => input.value.trim() && digits(input.value) !== input.nextElementSibling.value);
    if (!recounted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    form.closest("details")?.setAttribute("open", "");
    const place = form.querySelector("[data-refusal]");
    place.textContent = "A recount is typed here. Record it first, or put the old counts back.";
    place.hidden = false;
    place.scrollIntoView({ block: "center" });
  }, true);

  // Proposing has recorded the typed stacks too.
  document.addEventListener("done", ({ target }) => {
    if (target.closest("[data-proposes]")) document.querySelector("[data-stacks]")?.reset();
  }, true);

  // The calculator's address holds what is typed, so that a reload or Share gives the same figures.
  const calculator = document.getElementById("calculator");
  if (calculator) {
    let waiting;
    const follow = () => {
      const typed = [...new FormData(calculator)].filter(([, text]) => text);
      history.replaceState(null, "", `?${new URLSearchParams(typed)}`);
    };
    // Not at every key: Safari allows a page only so many changes of address.
    document.addEventListener("input", () => {
      clearTimeout(waiting);
      waiting = setTimeout(follow, 300);
    });
    document.addEventListener("change", follow);
  }

  // A new proposal appears at the top, which on a phone is out of sight.
  let proposed = false;
  document.addEventListener("done", ({ target }) => (proposed = target.id === "comparison"));
  document.addEventListener("htmx:afterSettle", ({ target }) => {
    if (!proposed || target.id !== "desk") return;
    proposed = false;
    target.querySelector(".deal")?.scrollIntoView({ block: "nearest" });
  });
})();
