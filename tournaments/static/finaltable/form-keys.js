// The keys that make a repeat count once. A new press gets a new key, also on a page that Back has
// restored. Only the retry of a press that got no answer is sent with the same key.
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

(() => {
  const KEY = "idempotency_key";
  const RETRY_MS = 60000;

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

  // A form that htmx sends. A refresh may have replaced it by the time that it is tried again.
  const unanswered = new Map();
  const contentOf = ({ path, formData }) => JSON.stringify([path, [...formData].filter(([name]) => name !== KEY && !name.startsWith("csrf"))]);

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.verb !== "post" || !detail.formData.has(KEY)) return;
    const sent = unanswered.get(contentOf(detail));
    const isRetry = sent && (sent.source.isConnected || performance.now() < sent.until);
    detail.formData.set(KEY, isRetry ? sent.key : newFormKey());
  });

  document.addEventListener("htmx:beforeSend", ({ detail: { elt, xhr, requestConfig } }) => {
    if (requestConfig.verb !== "post" || !requestConfig.formData.has(KEY)) return;
    const content = contentOf(requestConfig);
    // A dialog that is opened again shows what was stored, so a press in it is a new one.
    const until = elt.closest("dialog") ? 0 : performance.now() + RETRY_MS;
    unanswered.set(content, { key: requestConfig.formData.get(KEY), source: elt, until });
    xhr.addEventListener("load", () => xhr.status < 500 && unanswered.delete(content));
  });
})();
