// Shows what the server asks before it acts. "Go ahead" sends the same press again, with the
// sentences that were on the screen, so that the server can still ask about anything new.
"use strict";

(() => {
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };

  let resending = null;

  function sendAgain({ elt, target, requestConfig }, questions) {
    const fields = [...requestConfig.formData, ...questions.map((text) => ["confirmed", text])];
    resending = fields;
    // A refresh may have replaced the button while the question was being read.
    const source = elt.isConnected ? elt : document.getElementById(elt.id) ?? document.body;
    const where = source === elt ? {} : { target: document.getElementById(target?.id) ?? source, swap: target?.id === "dialog" ? "innerHTML" : "none" };
    htmx.ajax("post", requestConfig.path, { source, ...where });
    resending = null;
  }

  // This runs before form-keys.js, which then gives the press its key.
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (!resending) return;
    for (const name of [...detail.formData.keys()]) detail.formData.delete(name);
    for (const [name, value] of resending) detail.formData.append(name, value);
  }, true);

  function ask(request, questions) {
    const title = make("h2", { id: "question-title", tabIndex: -1, autofocus: true }, "Check this first");
    const yes = make("button", { type: "button" }, "Go ahead");
    const no = make("button", { type: "button" }, "Go back");
    const dialog = make(
      "dialog",
      { className: "question" },
      title,
      make("ul", {}, ...questions.map((text) => make("li", {}, text))),
      make("p", {}, "Nothing has been saved yet."),
      make("p", { className: "answers" }, yes, no),
    );
    dialog.dataset.question = yes.dataset.posts = "";
    dialog.setAttribute("aria-labelledby", title.id);
    dialog.addEventListener("close", () => dialog.remove());
    no.addEventListener("click", () => dialog.close());
    yes.addEventListener("click", () => {
      dialog.close();
      sendAgain(request, questions);
    }, { once: true });
    document.body.append(dialog);
    dialog.showModal();
    // The focus is on no button, so that a space or an Enter typed ahead answers nothing.
    title.focus();
  }

  document.addEventListener("htmx:beforeSend", ({ detail }) => {
    detail.xhr.addEventListener("load", () => {
      if (detail.xhr.getResponseHeader("Needs-Confirmation")) ask(detail, JSON.parse(detail.xhr.responseText).questions);
    });
  });

  // A question is not a refusal.
  document.addEventListener("htmx:responseError", (event) => {
    if (event.detail.xhr.getResponseHeader("Needs-Confirmation")) event.stopImmediatePropagation();
  }, true);

  // The page before a question page still holds what was typed into its form.
  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-go-back]") || history.length < 2) return;
    event.preventDefault();
    history.back();
  });
})();
