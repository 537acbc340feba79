// Sending forms. One that posts is an action, and one that gets puts its fields in the address.

import { draftEraser } from "./drafts.js";
import { showBeside, toast } from "./messages.js";
import { request } from "./session.js";
import { navigate, refresh } from "./view.js";

const TYPING_MS = 150;
let typing;

// Run an action, and return its `ok` and `message`. Being cut off is a refusal like any other.
export async function post(url, fields = {}) {
  try {
    const response = await request(url, { method: "POST", body: new URLSearchParams(fields) });
    return await response.json();
  } catch (error) {
    return { ok: false, message: error.message };
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  const method = form.getAttribute("method");
  if (event.defaultPrevented || method === "dialog") return;
  event.preventDefault();
  if (method === "post") act(form, event.submitter);
  else filter(form, event.submitter);
});

document.addEventListener("input", ({ target }) => {
  if (!target.form?.matches('[method="get"][data-auto]')) return;
  const isTyped = target.matches('[type="search"], [type="text"], input:not([type])');
  clearTimeout(typing);
  typing = setTimeout(() => filter(target.form, null, isTyped), isTyped ? TYPING_MS : 0);
});

function filter(form, button, replace = false) {
  if (!form.isConnected) return;
  const url = new URL(form.getAttribute("action") ?? location.pathname, location.href);
  const fields = new FormData(form, button);
  const repo = new URLSearchParams(location.search).get("repo");
  if (repo && !fields.has("repo")) fields.set("repo", repo);
  for (const name of fields.keys()) url.searchParams.delete(name);
  for (const [name, value] of fields) {
    if (value) url.searchParams.append(name, value);
  }
  navigate(url, { replace });
}

async function act(form, button) {
  if (form.hasAttribute("aria-busy")) return;
  const question = button?.dataset.confirm ?? form.dataset.confirm;
  if (question && !confirm(question)) return;
  const url = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const eraseDrafts = draftEraser(form);

  form.setAttribute("aria-busy", "true");
  showBeside(form, button?.dataset.busy, "info");
  const result = await post(url, new FormData(form, button));
  form.removeAttribute("aria-busy");

  if (result.ok) {
    eraseDrafts();
    await succeed(form, result);
  } else {
    await refuse(form, result);
  }
}

async function succeed(form, result) {
  showBeside(form, "");
  form.reset();
  form.closest("dialog")?.close();
  announce(form, "ratchet:done", result);
  if (result.message) toast(result.message);
  await (result.go ? navigate(result.go) : refresh());
}

async function refuse(form, result) {
  showBeside(form, result.message, "bad", result.detail);
  announce(form, "ratchet:refused", result);
  await refresh();
  // A failed landing, for one, takes its own form off the page.
  if (!form.checkVisibility()) toast(result.message, "bad", result.detail);
}

function announce(form, name, result) {
  const target = form.isConnected ? form : document;
  target.dispatchEvent(new CustomEvent(name, { bubbles: true, detail: result }));
}
