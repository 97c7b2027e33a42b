// The first run takes the time zone from the browser, and folds away the long lists.
"use strict";

{
  const region = document.getElementById("region");
  const { locale, time_zone: zone } = region.closest("form").elements;
  const describe = () => {
    const chosen = [locale, zone].map((list) => list.selectedOptions[0].text);
    region.querySelector("summary").textContent = chosen.join(", ");
  };

  const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ("asksBrowser" in region.dataset && [...zone.options].some((one) => one.value === ownZone)) {
    zone.value = ownZone;
    region.open = false;
  }
  describe();
  region.addEventListener("change", describe);
}
