// Chimes, and the new blinds spoken aloud. Browsers keep a page silent until someone has touched it.

import { setText, show } from "./live.js";

const CHIMES = { minute: [880, 880], level: [523, 659, 784, 1047], break: [784, 659, 523], call: [659, 523] };
const AFTER_THE_CHIME_MS = 1800;
const root = document.querySelector(".tv");
const soundButton = root.querySelector("#sound");
const voiceButton = root.querySelector("#voice");
const audio = window.AudioContext ? new AudioContext() : null;
const speech = window.speechSynthesis;
let muted = false;

const isOn = () => !muted && !!audio && audio.state === "running";

export function chime(name) {
  root.dispatchEvent(new CustomEvent("chime", { detail: name, bubbles: true }));
  if (!isOn()) return;
  CHIMES[name].forEach((frequency, index) => {
    const at = audio.currentTime + index * 0.3;
    const tone = new OscillatorNode(audio, { frequency, type: "triangle" });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0.6, at);
    volume.gain.exponentialRampToValueAtTime(0.001, at + 1.2);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + 1.2);
  });
}

// One for another language would garble the words, and one from the network may never answer.
function voiceFor(tag) {
  const named = (voice) => voice.lang.replace("_", "-");
  const fit = speech ? speech.getVoices().filter((voice) => voice.localService && named(voice).slice(0, 2) === tag.slice(0, 2)) : [];
  return fit.find((voice) => named(voice) === tag) || fit[0];
}

function say(text, tag) {
  const voice = voiceFor(tag);
  if (!voice || !isOn() || voiceButton.getAttribute("aria-pressed") !== "true") return;
  speech.cancel();
  speech.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang }));
}

function showSound() {
  show(soundButton, audio);
  setText(soundButton, isOn() ? soundButton.dataset.on : soundButton.dataset.off);
  soundButton.classList.toggle("is-needed", !muted && !isOn());
}

if (audio) {
  audio.addEventListener("statechange", showSound);
  soundButton.addEventListener("click", async (event) => {
    event.stopPropagation();
    muted = isOn();
    await audio.resume();
    showSound();
    chime("minute"); // so that the volume can be set
  });
  for (const name of ["click", "keydown"]) {
    document.addEventListener(name, (event) => event.target === soundButton || audio.resume());
  }
}
showSound();

let before = null;
let saying;

export function soundChanges(view, state) {
  if (voiceButton.hidden) show(voiceButton, voiceFor(state.voice)); // Voices load late.
  if (before && before.name === view.name && view.playing) {
    if (!before.playing || view.level !== before.level || (view.turn !== before.turn && !view.on_break)) {
      chime(view.on_break ? "break" : "level");
      clearTimeout(saying);
      saying = setTimeout(say, AFTER_THE_CHIME_MS, state.spoken[view.row], state.voice);
    } else if (before.left > 60000 && view.last_minute) chime("minute");
  }
  before = view;
}
