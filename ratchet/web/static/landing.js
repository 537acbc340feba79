// Follows each landing on the page. Its steps are not in the log, so no live update brings them.
import { load, refresh } from "./app.js";

const POLL_MS = 400;

async function follow() {
  for (const panel of document.querySelectorAll("[data-landing]:has([data-state=running])")) {
    // The shell says when the server is out of reach, and the next round tries again.
    const html = await load(panel.dataset.landing).catch(() => null);
    if (html === null || html === panel.lastReport) continue;
    panel.lastReport = html;
    panel.innerHTML = html;
    if (!panel.querySelector("[data-state=running]")) {
      panel.lastReport = null;
      refresh();
    }
  }
  setTimeout(follow, POLL_MS);
}

follow();
