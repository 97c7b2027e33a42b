// Import pages: early word of a file that is too large, corrections that apply at once, progress.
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

  const corrections = document.querySelector("[data-corrections]");
  corrections?.addEventListener("change", ({ target }) => {
    // Chosen columns outlast a new encoding, but mean nothing once the table is cut another way.
    const sameCut = ["encoding", "decimal_mark"].includes(target.name);
    const mapped = target.name === "column" || (sameCut && "mapped" in corrections.dataset);
    corrections.requestSubmit(mapped ? corrections.elements.mapped : null);
  });
  corrections?.querySelector("[data-without-script]").setAttribute("hidden", "");

  const form = document.querySelector("[data-import]");
  form?.addEventListener("submit", async (event) => {
    if (event.submitter?.name === "cancel") return;
    event.preventDefault();
    const body = new URLSearchParams(new FormData(form));
    const refusal = form.querySelector("[data-refusal]");
    const timer = setInterval(showProgress, POLL_MS);
    refusal.hidden = true;
    setBusy(true);
    try {
      const headers = { "HX-Request": "true" };
      const answer = await fetch(location.href, { method: "POST", body, headers, redirect: "manual" });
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
  });

  function setBusy(busy) {
    form.querySelector("[data-progress]").hidden = !busy;
    form.querySelectorAll("button").forEach((button) => (button.disabled = busy));
  }

  async function showProgress() {
    const { step, done, total } = await fetch(form.dataset.import).then((answer) => answer.json()).catch(() => ({}));
    if (!total) return;
    Object.assign(form.querySelector("progress"), { max: total, value: done });
    form.querySelector("[data-step]").textContent = `${step}: ${done.toLocaleString()} of ${total.toLocaleString()}`;
  }
})();
