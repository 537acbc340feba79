// Fetching the page at the present address, showing it, and keeping it current.

import { restoreDrafts } from "./drafts.js";
import { showConnection } from "./messages.js";
import { morph } from "./morph.js";
import { request, Unreachable } from "./session.js";

// Each poll costs the server a few `stat` calls. A held connection would be no quicker to notice,
// and a browser allows only six of those for all of its tabs.
const POLL_MS = 300;
const HIDDEN_POLL_MS = 3000;

const assets = new Map();
let shown = { place: null, address: null, html: null, version: null, staleAt: 0 };
let latestRefresh = 0;
let refreshesRunning = 0;

// Return the HTML at an address of this server.
export async function load(url) {
  return (await request(url)).text();
}

export async function navigate(url, { replace = false } = {}) {
  const { pathname, hash } = new URL(url, location.href);
  const isAnotherPage = pathname !== location.pathname;
  history[replace ? "replaceState" : "pushState"](null, "", url);
  await refresh();
  if (isAnotherPage) {
    scrollTo(0, 0);
    document.getElementById("main")?.focus({ preventScroll: true });
  }
  if (hash) document.getElementById(hash.slice(1))?.scrollIntoView();
}

export async function refresh() {
  const turn = ++latestRefresh;
  const address = location.pathname + location.search;
  refreshesRunning++;
  try {
    const response = await request(address);
    const html = await response.text();
    const isNew = html !== shown.html || address !== shown.address;
    const page = isNew ? await prepare(html) : null;
    if (turn !== latestRefresh) return;
    if (page) show(page, address);
    shown.html = html;
    shown.version = response.headers.get("Ratchet-Version");
    shown.staleAt = Date.now() + 1000 * (response.headers.get("Ratchet-Refresh") ?? 30);
    showConnection("");
  } catch (error) {
    reportCutOff(error);
  } finally {
    refreshesRunning--;
  }
}

export async function keepCurrent() {
  for (;;) {
    await new Promise((wake) => setTimeout(wake, document.hidden ? HIDDEN_POLL_MS : POLL_MS));
    if (refreshesRunning) continue;
    try {
      const { version } = await (await request("/version")).json();
      const isStale = version !== shown.version || Date.now() > shown.staleAt;
      if (isStale && !refreshesRunning) await refresh();
    } catch (error) {
      reportCutOff(error);
    }
  }
}

function reportCutOff(error) {
  shown.version = null;
  if (error instanceof Unreachable) showConnection(error.message);
  else reportError(error);
}

// Parse a page, and wait for its stylesheets and scripts.
async function prepare(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const page = template.content.getElementById("page");
  if (!page) throw new Unreachable("This address is not a page. Go back, or open the inbox.");
  await Promise.all(page.dataset.assets.split(/\s+/).filter(Boolean).map(loadAsset));
  return page;
}

function loadAsset(name) {
  if (!assets.has(name)) {
    const url = `/static/${name}`;
    assets.set(name, name.endsWith(".js") ? import(url).catch(reportError) : loadStylesheet(url));
  }
  return assets.get(name);
}

function loadStylesheet(href) {
  return new Promise((settle) => {
    const link = document.createElement("link");
    Object.assign(link, { rel: "stylesheet", href, onload: settle, onerror: settle });
    document.head.append(link);
  });
}

function show(page, address) {
  const app = document.getElementById("app");
  const place = `${location.pathname} ${new URLSearchParams(location.search).get("repo")}`;
  document.title = page.dataset.title;
  if (place === shown.place) morph(app.firstElementChild, page);
  else app.replaceChildren(page);
  if (address !== shown.address) resetFilters();
  shown = { ...shown, place, address };
  restoreDrafts();
  document.dispatchEvent(new CustomEvent("ratchet:render"));
}

// Filters follow the address, unless the person is still using them.
function resetFilters() {
  for (const form of document.querySelectorAll('form[method="get"]')) {
    if (!form.contains(document.activeElement) || document.activeElement.matches("a")) form.reset();
  }
}
