// Asks until the desk has typed the code. A plain refresh would end on an error page if the server
// were away for a moment.
setInterval(function () {
  fetch(location.href, { cache: "no-store", credentials: "same-origin" })
    .then(function (answer) {
      return answer.text().then(function (html) {
        var page = new DOMParser().parseFromString(html, "text/html");
        if (!page.getElementById("code")) return answer.ok && location.reload();
        ["code", "advice"].forEach(function (id) {
          document.getElementById(id).textContent = page.getElementById(id).textContent;
        });
      });
    })
    .catch(function () {});
}, 2000);
