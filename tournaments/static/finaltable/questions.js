// Shows what the server asks before it acts. "Go ahead" sends the same press again, with the
// sentences that were on the screen, so that the server can still ask about anything new.
//
// The question is not a <dialog>, which would take the keyboard: a box marked data-types-ahead
// keeps the focus, so that a queue of names goes on while a question waits for its answer.
"use strict";

// Resolves to whether the person went ahead. Questions are shown one at a time, in order.
const askFirst = (() => {
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };

  function draw({ questions, tried }) {
    const title = make("h2", { id: "question-title", tabIndex: -1 }, "Check this first");
    const yes = make("button", { type: "button" }, "Go ahead");
    const no = make("button", { type: "button" }, "Go back");
    const sentences = make("ul", { id: "question-text" }, ...questions.map((text) => make("li", {}, text)));
    const answers = make("p", { className: "answers" }, yes, no);
    const unsaved = make("p", {}, `Nothing has been saved yet.${tried.length ? " Going ahead records:" : ""}`);
    const lines = tried.map((text) => make("p", { className: "tried" }, text));
    const box = make("div", { className: "asked" }, title, sentences, unsaved, ...lines, answers);
    box.dataset.question = yes.dataset.posts = "";
    box.setAttribute("role", "alertdialog");
    box.setAttribute("aria-labelledby", title.id);
    box.setAttribute("aria-describedby", sentences.id);
    return { cover: make("div", { className: "question-cover" }, box), title, yes, no };
  }

  function show(asked, resolve) {
    const { cover, title, yes, no } = draw(asked);
    let dialogBelow = document.querySelector("dialog[open]");
    const focused = document.activeElement;

    // An open dialog lies above everything outside it.
    function place() {
      const top = document.querySelector("dialog[open]") ?? document.body;
      if (top !== dialogBelow) dialogBelow = null;
      if (cover.parentNode === top) return;
      top.append(cover);
      // The focus is on no button, so that a space or an Enter typed ahead answers nothing.
      if (!document.activeElement.matches("[data-types-ahead]")) title.focus({ preventScroll: true });
    }
    const dialogs = new MutationObserver(place);

    function answer(goesAhead) {
      dialogs.disconnect();
      removeEventListener("keydown", onKey, true);
      const hadFocus = cover.contains(document.activeElement);
      cover.remove();
      if (hadFocus && focused.matches("input, textarea, select")) focused.focus({ preventScroll: true });
      resolve(goesAhead);
    }

    // Esc takes back what was begun last. A name or a dialog may have been begun since the question.
    function onKey(event) {
      const box = document.activeElement;
      if (event.key === "Tab") {
        (box === no ? yes : no).focus();
      } else if (event.key !== "Escape" || document.querySelector("dialog[open]") !== dialogBelow) {
        return;
      } else if (box.matches("[data-types-ahead]") && box.value) {
        box.value = "";
        box.dispatchEvent(new Event("input", { bubbles: true }));
      } else {
        event.stopPropagation();
        answer(false);
      }
      event.preventDefault();
    }

    yes.addEventListener("click", () => answer(true));
    no.addEventListener("click", () => answer(false));
    addEventListener("keydown", onKey, true);
    dialogs.observe(document.body, { subtree: true, childList: true, attributeFilter: ["open"] });
    place();
  }

  let earlier = Promise.resolve();
  return (asked) => (earlier = earlier.then(() => new Promise((resolve) => show(asked, resolve))));
})();

(() => {
  const isQuestion = (xhr) => xhr.getResponseHeader("Needs-Confirmation");

  function sendAgain({ elt, requestConfig }, questions, { form, answersInDialog }) {
    const fields = [...requestConfig.formData, ...questions.map((text) => ["confirmed", text])];
    const event = new CustomEvent("confirmed", { detail: fields });
    if (elt.isConnected) return htmx.ajax("post", requestConfig.path, { source: elt, event });
    // A refresh replaced the button while the question was being read.
    const source = form?.isConnected ? form : document.body;
    const where = answersInDialog ? { target: "#dialog", swap: "innerHTML" } : { swap: "none" };
    return htmx.ajax("post", requestConfig.path, { source, event, ...where });
  }

  // This runs before form-keys.js, which then gives the press its key.
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.triggeringEvent?.type === "confirmed") replaceFields(detail.formData, detail.triggeringEvent.detail);
  }, true);

  document.addEventListener("htmx:beforeSend", ({ detail }) => {
    const origin = { form: detail.elt.closest("form"), answersInDialog: detail.target.id === "dialog" };
    detail.xhr.addEventListener("load", async () => {
      if (!isQuestion(detail.xhr)) return;
      const asked = JSON.parse(detail.xhr.responseText);
      // app.js reports a request that fails.
      if (await askFirst(asked)) sendAgain(detail, asked.questions, origin).catch(() => {});
    });
  });

  // A question is not a refusal.
  document.addEventListener("htmx:responseError", (event) => {
    if (isQuestion(event.detail.xhr)) event.stopImmediatePropagation();
  }, true);

  // The page before a question page still holds what was typed into its form.
  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-go-back]") || history.length < 2) return;
    event.preventDefault();
    history.back();
  });
})();
