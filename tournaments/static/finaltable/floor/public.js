import { follow, show } from "./live.js";

const part = document.querySelector("#part");
const lead = document.querySelector("#lead");
const clock = document.querySelector(".public-clock");
const search = document.querySelector("#find");
const every = Number(part.dataset.refreshMs);
let shown = part.dataset.revision;
let planned = null;
let asked = 0;

async function refresh() {
  const turn = ++asked;
  try {
    const response = await fetch(location.href, { headers: { "X-Part": "1" }, cache: "no-store" });
    const html = await response.text();
    if (response.ok && turn === asked) {
      part.innerHTML = html;
      // Before the start, the answer opens with a card that belongs above the clock.
      lead.replaceChildren(...part.querySelectorAll(".event-lead"));
      show(lead, lead.firstChild);
      shown = response.headers.get("X-Revision");
    }
  } catch {
    // It is asked for again later, and the clock says that the server is lost.
  }
  planned = null;
}

let typing;
search?.addEventListener("input", () => {
  history.replaceState(null, "", `?${new URLSearchParams({ q: search.value })}`);
  clearTimeout(typing);
  typing = setTimeout(refresh, 300);
});

// Prizes move with every entry, so they come with the poll instead of with the page.
let prizesShown;
function showPrizes(body, { prizes, prizes_title: title, payout_status: status }) {
  if (!body || (prizesShown?.body === body && prizesShown.prizes === prizes)) return;
  prizesShown = { body, prizes };
  body.replaceChildren();
  for (const [places, prize] of prizes) {
    const row = body.insertRow();
    row.append(Object.assign(document.createElement("th"), { scope: "row", textContent: places }));
    Object.assign(row.insertCell(), { className: "num", textContent: prize });
  }
  const heading = part.querySelector("#payout-title");
  heading.textContent = title || heading.dataset.usual;
  part.querySelector("#payout-status").textContent = status;
}

follow(clock, (view, state) => {
  // Before the start and the first entry, the clock's card has only its notices to show.
  show(clock, search || view.begun || state.field || view.lost || view.message || view.charity);
  const current = String(search ? state.revision : state.sheet_revision);
  if (current !== shown && !planned && !document.hidden) {
    // At a random moment, so that the whole room does not ask at once.
    planned = setTimeout(refresh, every * (0.5 + Math.random()));
  }
  showPrizes(part.querySelector("#prizes"), state);
  part.querySelectorAll(".schedule tbody tr").forEach((row, index) => {
    row.classList.toggle("current", view.playing && index === view.row);
  });
});
