// Says so in a browser below the levels that the manual states. It must itself run in any.
(function () {
  var note = document.getElementById("too-old");
  var supports = function (property, value) {
    return !!(window.CSS && CSS.supports && CSS.supports(property, value));
  };
  var forTv = "noModule" in document.createElement("script") && window.AbortController && supports("gap", "1px");
  var forConsole = forTv && note.replaceChildren && supports("aspect-ratio", "1");
  if (!(note.getAttribute("data-needs") === "tv" ? forTv : forConsole)) note.removeAttribute("hidden");
})();
