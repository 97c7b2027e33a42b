// Lists on the TV. One that is too long for its place turns its own pages.

export const PAGE_MS = 8000;
const shown = new Map();

export const turn = () => Math.floor(performance.now() / PAGE_MS);

export function isNew(element, content) {
  const key = JSON.stringify(content);
  const was = shown.get(element);
  shown.set(element, key);
  return was !== key;
}

export function showRows(list, rows, perPage, wanted = turn()) {
  const pages = Math.max(Math.ceil(rows.length / perPage), 1);
  const first = (wanted % pages) * perPage;
  const visible = rows.slice(first, first + perPage);
  if (!isNew(list, [visible, pages])) return;
  list.style.setProperty("--length", Math.max(1, ...rows.map((cells) => cells.join("").length)));
  // A short last page keeps the height of a full one.
  while (pages > 1 && visible.length < perPage) visible.push(["\u00a0"]);
  list.textContent = "";
  for (const cells of visible) {
    const item = list.appendChild(document.createElement("li"));
    item.classList.toggle("is-blank", cells[0] === "\u00a0");
    for (const text of cells) item.appendChild(document.createElement("span")).textContent = text;
  }
}
