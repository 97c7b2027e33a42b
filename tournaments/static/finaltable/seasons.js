// Seasons: copying for a chat, the points preview, progress, and following a night in play.
"use strict";

(() => {
  const REFRESH_MS = 30000;
  const POLL_MS = 400;

  document.addEventListener("click", async ({ target }) => {
    if (!target.matches("[data-copy]")) return;
    const share = target.closest("[data-share]");
    const text = share.querySelector("textarea");
    text.hidden = false;
    text.select();
    // The clipboard API is only there on https, which a room's own network seldom has.
    const copied = document.execCommand("copy");
    share.querySelector("[role=status]").textContent = copied ? target.dataset.copied : target.dataset.notCopied;
  });

  const rules = document.querySelector("[data-scoring]");
  if (rules) {
    let asked = 0;
    let timer;
    const preview = async () => {
      const mine = (asked += 1);
      const query = new URLSearchParams();
      for (const name of ["scoring", "points", "formula"]) query.set(name, rules.elements[name].value);
      const answer = await fetch(`${rules.dataset.scoring}?${query}`).catch(() => null);
      const html = answer?.ok && !answer.redirected ? await answer.text() : "No preview: the server did not answer.";
      if (mine === asked) document.getElementById("points-preview").innerHTML = html;
    };
    const follow = () => {
      for (const part of rules.querySelectorAll("[data-for]")) part.hidden = part.dataset.for !== rules.elements.scoring.value;
      clearTimeout(timer);
      timer = setTimeout(preview, asked ? 250 : 0);
    };
    rules.addEventListener("input", follow);
    follow();
  }

  for (const form of document.querySelectorAll("[data-reports]")) {
    const shown = form.querySelector("[data-progress]");
    let timer;
    form.addEventListener("submit", () => {
      shown.hidden = false;
      clearInterval(timer);
      timer = setInterval(async () => {
        const { step, done, total } = await fetch(form.dataset.reports).then((answer) => answer.json()).catch(() => ({}));
        if (!total) return;
        Object.assign(shown.querySelector("progress"), { max: total, value: done });
        shown.querySelector("span").textContent = `${step}: ${done} of ${total}`;
      }, POLL_MS);
    });
    addEventListener("pageshow", () => {
      clearInterval(timer);
      shown.hidden = true;
    });
  }

  async function refresh() {
    const html = document.hidden ? "" : await fetch(location.href).then((answer) => answer.text()).catch(() => "");
    const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("live");
    if (fresh) document.getElementById("live").replaceWith(fresh);
    if (fresh && !("refresh" in fresh.dataset)) return location.reload();
    setTimeout(refresh, REFRESH_MS);
  }
  if (document.querySelector("[data-refresh]")) setTimeout(refresh, REFRESH_MS);
})();
