// The keys that make a repeat count once. A new press gets a new key, also on a page that Back has
// restored. Only the retry of a press that got no answer is sent with the same key, and only until
// the server has been asked what became of that press.
"use strict";

// Notes for the next page in this tab. A browser may refuse to store them.
const tabMemory = {
  set(name, value) {
    try {
      sessionStorage.setItem(name, JSON.stringify(value));
    } catch {}
  },
  take(name) {
    try {
      const value = JSON.parse(sessionStorage.getItem(name));
      sessionStorage.removeItem(name);
      return value;
    } catch {
      return null;
    }
  },
};

const newFormKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

function replaceFields(formData, fields) {
  for (const name of [...formData.keys()]) formData.delete(name);
  for (const [name, value] of fields) formData.append(name, value);
}

(() => {
  const KEY = "idempotency_key";
  const LOOK_UP_MS = 3000;
  const REACTION_MS = 1500; // A finger may be on its way to "try again" when the answer is found.

  // A form that loads a page. Any page of ours that follows is its answer.
  addEventListener("submit", ({ target, defaultPrevented }) => {
    const key = target.elements[KEY]?.value;
    if (key && !defaultPrevented) tabMemory.set("unanswered", { key, page: location.href });
  });

  addEventListener("pageshow", ({ persisted }) => {
    const restored = persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward";
    const sent = tabMemory.take("unanswered");
    const isRetry = restored && sent?.page === location.href;
    for (const input of document.getElementsByName(KEY)) input.value = isRetry ? sent.key : newFormKey();
    if (restored) document.dispatchEvent(new Event("restored"));
  });

  // A form that htmx sends. A refresh may have redrawn it by the time that it is tried again, so a
  // retry is known by what the person chose, and not by what the screen showed.
  const NOT_CHOSEN = /^(csrfmiddlewaretoken|idempotency_key|confirmed|saw(:.*)?|seen|row|receipts(-\d+)?|entered-\d+)$/;
  const unanswered = new Map();
  const choiceOf = ({ path, formData }) => JSON.stringify([path, [...formData].filter(([name]) => !NOT_CHOSEN.test(name))]);
  const isKeyed = ({ verb, formData }) => verb === "post" && formData.has(KEY);
  const isOpen = (press) => unanswered.get(press.choice) === press;
  const forget = (press) => isOpen(press) && unanswered.delete(press.choice);

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (!isKeyed(detail)) return;
    const press = unanswered.get(choiceOf(detail));
    if (press) replaceFields(detail.formData, press.fields);
    else detail.formData.set(KEY, newFormKey());
  });

  document.addEventListener("htmx:beforeSend", ({ detail: { elt, target, xhr, requestConfig } }) => {
    if (!isKeyed(requestConfig)) return;
    const { path, formData } = requestConfig;
    const press = { choice: choiceOf(requestConfig), path, fields: [...formData], elt, target, at: performance.now() };
    unanswered.set(press.choice, press);
    xhr.addEventListener("loadend", () => {
      press.failed = xhr.status >= 500;
      if (xhr.status && !press.failed) forget(press);
      else setTimeout(lookUp, LOOK_UP_MS, press);
    });
  });

  // The server gives the answer that was lost, or else promises that the press will never count.
  async function lookUp(press) {
    if (!isOpen(press)) return;
    const body = new URLSearchParams(press.fields);
    const headers = { "HX-Request": "true", "Look-Up-Only": "true" };
    let answer, text;
    try {
      answer = await fetch(press.path, { method: "POST", body, headers, signal: AbortSignal.timeout(30000) });
      text = await answer.text();
    } catch {}
    if (text === undefined || answer.status >= 500) return void setTimeout(lookUp, LOOK_UP_MS, press);
    if (!isOpen(press)) return;
    if (answer.ok) setTimeout(forget, REACTION_MS, press);
    else forget(press);
    document.dispatchEvent(new CustomEvent("answerFound", { detail: { ...press, answer, text } }));
  }
})();
