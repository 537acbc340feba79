// The page's entry, and what the scripts of single pages import.

import { signIn } from "./session.js";
import { showShortcuts } from "./shortcuts.js";
import { keepCurrent, navigate, refresh } from "./view.js";

export { post } from "./forms.js";
export { toast } from "./messages.js";
export { load, navigate, refresh } from "./view.js";

document.addEventListener("click", (event) => {
  if (event.defaultPrevented) return;
  const control = event.target.closest("a[href], button");
  if (!control) return;
  if (control.dataset.open) document.getElementById(control.dataset.open).showModal();
  else if (control.matches("[data-close]")) control.closest("dialog").close();
  else if (control.matches("[data-shortcuts]")) showShortcuts();
  else if (control.matches("[data-theme-switch]")) switchTheme();
  else if (control.matches('a[href^="/"], a[href^="?"]')) follow(control, event);
});

function follow(link, event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey || link.target) return;
  event.preventDefault();
  navigate(link.href);
}

function switchTheme() {
  const root = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
  if (root.dataset.theme === preferred) localStorage.removeItem("theme");
  else localStorage.setItem("theme", root.dataset.theme);
}

async function open() {
  await signIn();
  await refresh();
}

if (localStorage.getItem("theme")) document.documentElement.dataset.theme = localStorage.getItem("theme");
// This also fires when an address with a new secret is pasted into the tab.
addEventListener("popstate", open);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
open().then(keepCurrent);
