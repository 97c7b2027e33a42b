// Import pages: early word of a file that is too large, a preview that follows its choices, progress.
"use strict";

(() => {
  const POLL_MS = 400;
  const LONGEST_PASTE = 400000;

  const upload = document.querySelector("[data-upload]");
  if (upload) {
    const { file, text } = upload.elements;
    const busy = upload.querySelector("[data-progress]");
    file.addEventListener("change", () => {
      const most = Number(file.dataset.mostBytes);
      const tooLarge = file.files[0]?.size > most;
      file.setCustomValidity(tooLarge ? `The file is over ${most >> 20} MB. Split it into parts.` : "");
      file.reportValidity();
    });
    upload.addEventListener("submit", () => (busy.hidden = false));
    // The server takes far more as a file than as a field.
    upload.addEventListener("formdata", ({ formData }) => {
      if (text.value.length < LONGEST_PASTE || file.files.length) return;
      formData.set("file", new File([text.value], "Pasted rows"));
      formData.set("text", "");
    });
    addEventListener("pageshow", () => (busy.hidden = true));
  }

  const form = document.querySelector("[data-import]");
  if (!form) return;
  const refusal = form.querySelector("[data-refusal]");
  let asked = 0; // only the answer to the latest choice is shown
  let busy = false;
  let behind = false;
  form.querySelectorAll("[data-without-script]").forEach((part) => (part.hidden = true));
  // Back may restore the page as it was left, with its button held or its upload gone.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

  form.addEventListener("change", ({ target }) => {
    if (target.matches("select") && !target.closest("[data-corrections]")) {
      refusal.hidden = true;
      follow();
    }
  });

  form.addEventListener("submit", async (event) => {
    asked += 1;
    if (!event.submitter?.matches("[data-confirm-import]")) return hold(true);
    event.preventDefault();
    if (busy || behind) return;
    // An answer that was changed and not yet applied is previewed first.
    const answers = [...form.querySelectorAll(".question input")];
    if (answers.some((box) => box.checked !== box.defaultChecked || box.value !== box.defaultValue)) {
      return setTimeout(() => form.querySelector("[data-again]").click());
    }
    const body = new URLSearchParams(new FormData(form));
    const timer = setInterval(showProgress, POLL_MS);
    refusal.hidden = true;
    setBusy(true);
    let answer;
    try {
      const headers = { "HX-Request": "true" };
      answer = await fetch(location.href, { method: "POST", body, headers, redirect: "manual" });
      if (answer.type === "opaqueredirect") return location.assign(form.dataset.next);
      const plain = answer.headers.get("Content-Type")?.startsWith("text/plain");
      refusal.textContent = plain ? await answer.text() : `Nothing was imported (error ${answer.status}). Reload the page.`;
    } catch {
      refusal.textContent = "No answer from the server. Try again: it will not count twice.";
    } finally {
      clearInterval(timer);
    }
    setBusy(false);
    refusal.hidden = false;
    if (answer?.status === 409 && form.elements.fingerprint) follow();
  });

  // Asks for the preview again with the choices on screen, and replaces the parts that differ.
  async function follow() {
    const mine = (asked += 1);
    const body = new URLSearchParams(new FormData(form));
    body.set("again", "1");
    for (const box of form.querySelectorAll(".question input")) body.delete(box.name);
    body.delete("idempotency_key"); // nothing is written, so no desk need wait
    hold(true);
    try {
      const answer = await fetch(location.href, { method: "POST", body });
      if (!answer.ok) throw new Error(answer.statusText);
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      if (mine !== asked) return;
      const fresh = page.querySelector("[data-import]");
      if (!fresh) return location.assign(form.dataset.next);
      history.replaceState(null, "", answer.url);
      replaceParts(form, fresh);
    } catch {
      if (mine !== asked) return;
      refusal.textContent = "No answer from the server, so what this says may be out of date.";
      refusal.hidden = false;
    }
    hold(false);
  }

  function replaceParts(shown, fresh) {
    const focused = document.activeElement?.name;
    const rowsOf = (within) => [...within.querySelectorAll("li[data-part]")].map((row) => row.id).join();
    if (rowsOf(shown) !== rowsOf(fresh)) shown.querySelector("#rows").replaceWith(fresh.querySelector("#rows"));
    for (const part of fresh.querySelectorAll("[data-part]")) {
      const old = document.getElementById(part.id);
      if (old && !old.isEqualNode(part)) old.replaceWith(part);
    }
    if (focused) form.elements[focused]?.focus?.({ preventScroll: true });
  }

  // Import waits until the sentence above it has caught up with the choices.
  function hold(held) {
    behind = held;
    const button = form.querySelector("[data-confirm-import]");
    if (button) button.disabled = held || "refused" in button.dataset;
  }

  function setBusy(now) {
    busy = now;
    form.querySelector("[data-progress]").hidden = !busy;
    form.querySelectorAll("button, select").forEach((control) => (control.disabled = busy));
  }

  async function showProgress() {
    const { step, done, total } = await fetch(form.dataset.import).then((answer) => answer.json()).catch(() => ({}));
    if (!total) return;
    Object.assign(form.querySelector("progress"), { max: total, value: done });
    form.querySelector("[data-step]").textContent = `${step}: ${done.toLocaleString()} of ${total.toLocaleString()}`;
  }
})();
