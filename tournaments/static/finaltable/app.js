// What every page shares: the dialog, refusals, and following changes made elsewhere.
"use strict";

(() => {
  const PULSE_MS = 3000;
  const NO_ANSWER = "No answer from the server. Try again: it will not count twice.";
  const dialog = document.getElementById("dialog");
  const offline = document.getElementById("offline");

  // Beside the form where it has a place for it, so that the sentence stays while it is mended.
  function refuse(source, text) {
    const form = source.closest("dialog:not([open])") ? null : source.closest("form");
    const place = form?.querySelector("[data-refusal]") || (dialog.open && dialog.querySelector("[data-refusal]"));
    if (!place) return toast(text, { isError: true });
    place.textContent = text;
    place.hidden = false;
    place.scrollIntoView({ block: "nearest" });
  }

  document.addEventListener("htmx:beforeRequest", ({ detail }) => {
    if (detail.requestConfig.verb !== "post") return;
    const scope = detail.elt.closest("dialog, form");
    scope?.querySelectorAll("[data-refusal]").forEach((place) => (place.hidden = true));
    // A refresh may replace the button before its answer comes, and the answer must still be heard.
    const form = detail.elt.closest("form");
    for (const name of ["done", "htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
      detail.elt.addEventListener(name, (event) => {
        if (event.currentTarget.isConnected) return;
        const elt = form?.isConnected ? form : document.body;
        elt.dispatchEvent(new CustomEvent(name, { bubbles: true, detail: { ...event.detail, elt } }));
      }, { once: true });
    }
  });

  // A choice that saves itself must not stay on show when it was not saved.
  document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
    if (!detail.successful && target.matches("form[hx-post][hx-trigger=change]")) target.reset();
  });

  document.addEventListener("htmx:responseError", ({ detail }) => {
    const plain = detail.xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    const fallback = `The server could not do that (error ${detail.xhr.status}). Reload the page.`;
    refuse(detail.elt, plain ? detail.xhr.responseText : fallback);
    // The screen may have been out of date.
    if (detail.xhr.status === 409 && detail.requestConfig.verb === "post") htmx.trigger(document.body, "changed");
  });

  for (const name of ["htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(name, ({ detail }) => {
      if (detail.requestConfig.verb !== "post") return;
      refuse(detail.elt, NO_ANSWER);
    });
  }

  // form-keys.js has asked the server what became of a press whose answer was lost.
  let editedAt = -Infinity;
  document.addEventListener("input", ({ isTrusted }) => isTrusted && (editedAt = performance.now()));
  document.addEventListener("answerFound", ({ detail: { elt, target, at, failed, answer, text } }) => {
    for (const place of document.querySelectorAll("[data-refusal]")) place.hidden ||= place.textContent === NO_ANSWER;
    if (!answer.ok) return void (failed || refuse(elt.isConnected ? elt : document.body, text));
    const { done } = JSON.parse(answer.headers.get("HX-Trigger") ?? "{}");
    if (!done && target === dialog) htmx.swap(dialog, text, { swapStyle: "innerHTML" }, { eventInfo: { target } });
    // The form is emptied only if it still holds what was sent.
    const source = done && elt.isConnected && editedAt < at ? elt : document.body;
    htmx.trigger(source, "done", { value: `That was saved after all. ${done?.value ?? ""}`, stays: true });
  });

  // The answer to a retry must not read as if a second one had been stored.
  let isReplayed = false;
  document.addEventListener("htmx:beforeSend", ({ detail: { xhr } }) => {
    xhr.addEventListener("readystatechange", () => (isReplayed = !!xhr.getResponseHeader("Idempotent-Replayed")));
    xhr.addEventListener("loadend", () => (isReplayed = false));
  });

  // The server sends "done" when an action has been stored.
  document.addEventListener("done", ({ target, detail }) => {
    const form = target.closest("form");
    if (form) {
      form.reset();
      if (form.dataset.clears) {
        for (const input of document.querySelectorAll(form.dataset.clears)) input.value = "";
      }
    }
    if (dialog.contains(target)) dialog.close();
    const once = isReplayed ? " That was saved the first time, and counts once." : "";
    if (detail.value) toast(detail.value + once, { stays: !!detail.stays });
    htmx.trigger(document.body, "changed");
  });

  // A form's error is never left out of sight in a closed fold.
  for (const name of ["DOMContentLoaded", "htmx:afterSettle"]) {
    document.addEventListener(name, () => {
      for (const fold of document.querySelectorAll("details")) {
        if (fold.querySelector(".errorlist")) fold.open = true;
      }
    });
  }

  document.addEventListener("htmx:afterSwap", ({ detail }) => {
    if (detail.target !== dialog) return;
    if (!dialog.open) dialog.showModal();
    // The browser would give the focus to Close, which a space then presses.
    const title = dialog.querySelector("#dialog-title");
    title?.setAttribute("tabindex", "-1");
    (dialog.querySelector("[autofocus]") ?? title)?.focus();
  });

  document.addEventListener("click", ({ target }) => {
    if (target.closest("[data-close]")) dialog.close();
    for (const menu of document.querySelectorAll("details.menu[open]")) {
      if (!menu.contains(target) || target.closest(".menu-items :is(a, button)")) menu.open = false;
    }
  });

  // A refresh must not take away what someone is typing, or a fold that they opened.
  let kept = [];
  const touched = new Set();
  document.addEventListener("click", ({ target }) => {
    touched.add(target.closest("summary")?.parentElement.id);
  });
  document.addEventListener("done", ({ target }) => touched.delete(target.closest("details")?.id));
  document.addEventListener("htmx:beforeSwap", ({ defaultPrevented }) => {
    if (defaultPrevented) return;
    kept = [];
    for (const input of document.querySelectorAll("[data-live] :is(input, textarea)[id]")) {
      if (input.value !== input.defaultValue) kept.push([input.id, "value", input.value]);
      if (input.checked !== input.defaultChecked) kept.push([input.id, "checked", input.checked]);
    }
    for (const fold of document.querySelectorAll("[data-live] details[id]")) {
      if (touched.has(fold.id)) kept.push([fold.id, "open", fold.open]);
    }
  });
  document.addEventListener("htmx:afterSwap", () => {
    for (const [id, property, value] of kept.splice(0)) {
      const element = document.getElementById(id);
      if (!element || element[property] === value) continue;
      element[property] = value;
      if (property !== "open") element.dispatchEvent(new Event("input", { bubbles: true }));
    }
  });

  // Back shows the page as it was left.
  document.addEventListener("restored", () => {
    document.querySelectorAll("[data-message]").forEach((message) => message.remove());
    if (dialog.open) dialog.close();
    htmx.trigger(document.body, "changed");
  });

  async function pulse(holder) {
    try {
      const answer = await fetch(holder.dataset.pulse, {
        headers: { "HX-Request": "true" },
        signal: AbortSignal.timeout(PULSE_MS * 2),
      });
      const revision = await answer.text();
      if (answer.status === 401) return location.reload();
      if (answer.status === 404) {
        offline.hidden = true;
        document.getElementById("deleted").hidden = false;
        return;
      }
      offline.hidden = answer.ok;
      if (answer.ok && revision !== holder.dataset.revision) {
        holder.dataset.revision = revision;
        htmx.trigger(document.body, "changed");
      }
    } catch {
      offline.hidden = false;
    }
    setTimeout(pulse, PULSE_MS, holder);
  }
  const followed = document.querySelector("[data-pulse]");
  if (followed) setTimeout(pulse, PULSE_MS, followed);

  for (const tab of document.querySelectorAll(":is(.tabs, .flight-switch) [aria-current]")) {
    tab.parentElement.scrollLeft = tab.offsetLeft - 80;
  }
})();
