// Asks until the desk has typed the code. A plain refresh would end on an error page if the server
// were away for a moment.
setInterval(function () {
  fetch(location.href, { cache: "no-store", credentials: "same-origin" })
    .then(function (answer) { return answer.ok ? answer.text() : Promise.reject(); })
    .then(function (html) {
      var code = new DOMParser().parseFromString(html, "text/html").getElementById("code");
      if (code) document.getElementById("code").textContent = code.textContent;
      else location.reload();
    })
    .catch(function () {});
}, 2000);
