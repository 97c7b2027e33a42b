// What takes the big clock's place for a while: the draw, seat changes, and the lists that rotate.

import { setText, show } from "./live.js";
import { PAGE_MS, showRows, turn } from "./tv-lists.js";
import { serverNow } from "./server-time.js";
import { chime } from "./tv-sound.js";

const IN_THE_FOOTER = 3;
const CLOCK_TURNS = 4; // between two lists
const SIZES = [["few", 6], ["some", 18], ["many", 36]]; // rows to a page
const board = document.querySelector(".board");
const list = board.querySelector("#board-rows");
const footer = document.querySelector("#calls");
let lastCall = null;

const sizeOf = (rows) => SIZES.find(([, most]) => rows.length <= most) || SIZES[2];
const pagesOf = (rows) => Math.ceil(rows.length / sizeOf(rows)[1]);

function withSeat([name, table, seat]) {
  return seat ? [name, board.dataset.seat.replace("%t", table).replace("%s", seat)] : [name, table];
}

// A few calls fit under the clock. More, as when a table breaks, take the board.
function called(state) {
  const now = serverNow();
  const calls = state.calls.filter((call) => now < call.until);
  const latest = Math.max(0, ...calls.map((call) => call.at));
  if (lastCall !== null && latest > lastCall) chime("call");
  lastCall = Math.max(latest, lastCall);
  const titleOf = (some) => (some.every((call) => call.alternate) ? board.dataset.alternates : board.dataset.moves);
  const few = calls.length <= IN_THE_FOOTER;
  show(footer, few && calls.length);
  if (few) showRows(footer, calls.map((call) => [titleOf([call]), ...withSeat(call.row)]), IN_THE_FOOTER);
  if (few) return null;
  return { title: titleOf(calls), rows: calls.map((call) => call.row), page: Math.floor(Math.max(now - latest, 0) / PAGE_MS), urgent: true };
}

function rotated(view, state) {
  const prizes = { title: view.prizes_label, rows: state.deal.length ? state.deal : state.prizes };
  const lists = [prizes, ...state.lists].filter((one) => one.rows.length);
  let page = turn() % lists.reduce((turns, one) => turns + CLOCK_TURNS + pagesOf(one.rows), 0);
  for (const one of lists) {
    page -= CLOCK_TURNS;
    if (page < 0) return null;
    if (page < pagesOf(one.rows)) return { ...one, page };
    page -= pagesOf(one.rows);
  }
  return null;
}

// Before the start, the draw leaves one turn in each round to the clock and the prizes.
function drawn(state) {
  const rows = state.seat_draw;
  const pages = pagesOf(rows);
  const page = turn() % (Math.max(pages, CLOCK_TURNS) + 1);
  return pages && page < Math.max(pages, CLOCK_TURNS) ? { title: board.dataset.draw, rows, page } : null;
}

export function showBoard(view, state, rotates) {
  const wanted = called(state) || drawn(state) || (rotates && !view.last_minute && rotated(view, state));
  if (!wanted) return false;
  const [size, perPage] = sizeOf(wanted.rows);
  const pages = pagesOf(wanted.rows);
  setText(board.querySelector("h2"), wanted.title + (pages > 1 ? ` · ${(wanted.page % pages) + 1}/${pages}` : ""));
  board.className = `board has-${size}${wanted.urgent ? " is-urgent" : ""}`;
  list.style.setProperty("--down", Math.ceil(Math.min(wanted.rows.length, perPage) / 3));
  showRows(list, wanted.rows.map(withSeat), perPage, wanted.page);
  return true;
}
