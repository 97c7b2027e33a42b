import { follow } from "./live.js";

const part = document.querySelector("#part");
const search = document.querySelector("#find");
const every = Number(part.dataset.refreshMs);
let revision = null;
let fetchedAt = performance.now();
let asked = 0;

async function refresh() {
  const turn = ++asked;
  fetchedAt = performance.now();
  try {
    const response = await fetch(location.href, { headers: { "X-Part": "1" }, cache: "no-store" });
    if (!response.ok) throw new Error(response.statusText);
    const html = await response.text();
    if (turn === asked) part.innerHTML = html;
  } catch {
    revision = -1; // so that it is tried again; the clock says that the server is lost
  }
}

let typing;
search?.addEventListener("input", () => {
  history.replaceState(null, "", `?${new URLSearchParams({ q: search.value })}`);
  clearTimeout(typing);
  typing = setTimeout(refresh, 250);
});

follow(document.querySelector(".public-clock"), (view, state) => {
  revision ??= state.revision;
  if (revision !== state.revision && !document.hidden && performance.now() - fetchedAt > every) {
    revision = state.revision;
    refresh();
  }
  part.querySelectorAll(".schedule tbody tr").forEach((row, index) => {
    row.classList.toggle("current", view.playing && index === view.row);
  });
});
