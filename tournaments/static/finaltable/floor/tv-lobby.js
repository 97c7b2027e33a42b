// Every event that is being played, each with its own clock, and what is coming.

import { describe } from "./clock.js";
import { fill, show } from "./live.js";
import { serverNow } from "./server-time.js";
import { showRows, turn } from "./tv-lists.js";

const ROWS = 4;
const list = document.querySelector("#lobby-rows");
const next = document.querySelector("#lobby-next");

export function showLobby({ lobby, coming }) {
  const first = (turn() % Math.max(Math.ceil(lobby.length / ROWS), 1)) * ROWS;
  const events = lobby.slice(first, first + ROWS);
  while (list.children.length > events.length) list.lastChild.remove();
  while (list.children.length < events.length) {
    list.appendChild(document.querySelector("#lobby-row").content.firstChild.cloneNode(true)).dataset.own = "";
  }
  events.forEach((state, index) => fill(list.children[index], describe(state, serverNow())));
  show(document.querySelector("#lobby-empty"), !lobby.length);
  show(next, coming.length);
  showRows(next.querySelector("ol"), coming, ROWS);
}
