// The review page: holds it to the content that was shown, and keeps the viewed marks.
import { fold } from "./diff.js";
import "./task_comments.js";
import { files, recall, remember, root } from "./task_state.js";

let currentId = null;

// Live updates ask for the address, so the approval stays bound to what it names.
function pinAddress() {
  const address = new URL(location.href);
  if (address.searchParams.get("seen") === root().dataset.seen) return;
  address.searchParams.set("seen", root().dataset.seen);
  history.replaceState(history.state, "", address);
}

function drawViewed() {
  const marks = new Map(recall("viewed"));
  let count = 0;
  for (const file of files()) {
    const mark = marks.get(file.dataset.path);
    const viewed = mark === file.dataset.blob;
    file.querySelector("[data-viewed]").checked = viewed;
    file.querySelector("[data-lapsed]").hidden = viewed || mark === undefined;
    document.getElementById(`to-${file.id}`).classList.toggle("viewed", viewed);
    // Fold only when the mark or the file changes, so that a viewed file can be opened again.
    const state = `${viewed} ${file.dataset.version}`;
    if (file.drawnAs !== state) fold(file, viewed);
    file.drawnAs = state;
    count += viewed;
  }
  const counter = root().querySelector("[data-viewed-count]");
  if (counter) counter.textContent = `${count} of ${files().length} viewed`;
}

function markViewed(file, viewed) {
  const marks = new Map(recall("viewed"));
  if (viewed) marks.set(file.dataset.path, file.dataset.blob);
  else marks.delete(file.dataset.path);
  remember("viewed", [...marks]);
  drawViewed();
  file.scrollIntoView({ block: "nearest" });
}

function goTo(element) {
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block: "start" });
}

function currentFile() {
  return files().find((file) => file.id === currentId);
}

function step(by) {
  const next = files().indexOf(currentFile()) + by;
  goTo(files()[Math.max(0, Math.min(files().length - 1, next))]);
}

function pickLine(file) {
  fold(file, false);
  const line = file.querySelector(".ln:has(+ .add, + .del) button, tr.del button");
  (file.querySelector("details:not([open]) summary") ?? line)?.focus();
}

document.addEventListener("focusin", (event) => {
  currentId = event.target.closest("#changes .diff-file")?.id ?? currentId;
});

document.addEventListener("click", (event) => {
  const button = event.target.closest(".task button");
  if (!button) return;
  const file = currentFile() ?? files()[0];
  if ("go" in button.dataset) goTo(document.getElementById(button.dataset.go));
  if ("step" in button.dataset) step(Number(button.dataset.step));
  if ("pick" in button.dataset) pickLine(file);
  if ("mark" in button.dataset) markViewed(file, !file.querySelector("[data-viewed]").checked);
});

document.addEventListener("change", (event) => {
  const box = event.target;
  if (box.matches("[data-viewed]")) markViewed(box.closest(".diff-file"), box.checked);
});

function draw() {
  if (!root()) return;
  pinAddress();
  drawViewed();
}

document.addEventListener("ratchet:render", draw);
window.addEventListener("storage", draw);
draw();
