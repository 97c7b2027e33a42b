// A mystery envelope is opened on the whole screen: amounts flick past, then the drawn one stays.
import { serverNow } from "./server-time.js";

const SPIN_MS = 3000;
const SHOWN_MS = 10000;
let revealed = null;

export function showDraw(panel, state, chime) {
  const { draw } = state;
  const age = draw ? serverNow() - draw.at : SHOWN_MS;
  panel.hidden = age >= SHOWN_MS || age < -SPIN_MS;
  if (panel.hidden) return;
  const amounts = state.envelopes.map((row) => row[1]).concat(draw.amount);
  const spinning = age < SPIN_MS && amounts.length > 1;
  // The square root makes it slow down.
  const flick = Math.floor(Math.sqrt(Math.max(age, 0) / SPIN_MS) * 24);
  const text = spinning ? amounts[flick % amounts.length] : draw.amount;
  for (const [element, wanted] of [[panel.querySelector(".drawer"), draw.names], [panel.querySelector(".envelope span"), text]]) {
    if (element.textContent !== wanted) element.textContent = wanted;
  }
  panel.classList.toggle("is-spinning", spinning);
  if (!spinning && revealed !== draw.at) {
    revealed = draw.at;
    chime("level");
  }
}
