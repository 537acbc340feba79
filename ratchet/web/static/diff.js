// Folds the files of a diff, and fetches a large one when it is opened.
import { load } from "./app.js";

export function fold(file, folded) {
  file.querySelector(".diff-toggle").setAttribute("aria-expanded", String(!folded));
  file.querySelector(".diff-body").hidden = folded;
}

async function fill(details) {
  const pending = details.querySelector("[data-pending]");
  if (!details.open || !pending || pending.ariaBusy) return;
  pending.ariaBusy = "true";
  try {
    const html = await load(details.dataset.source);
    if (!pending.isConnected) return;
    pending.outerHTML = html;
    document.dispatchEvent(new Event("ratchet:diff"));
  } catch {
    pending.textContent = "This file could not be loaded. Close it and open it to try again.";
    pending.ariaBusy = null;
  }
}

document.addEventListener("click", (event) => {
  const toggle = event.target.closest(".diff-toggle");
  if (toggle) fold(toggle.closest(".diff-file"), toggle.getAttribute("aria-expanded") === "true");
});

// The toggle event does not bubble, so it is caught on its way down.
document.addEventListener("toggle", (event) => {
  if (event.target.matches(".diff-fold")) fill(event.target);
}, true);

document.addEventListener("ratchet:render", () => {
  document.querySelectorAll(".diff-fold[open]").forEach(fill);
});
