// Line comments. They are drafts in the browser until a verdict carries them all.
import { fold } from "./diff.js";
import { files, recall, remember, root } from "./task_state.js";

const LINE = "button[data-old], button[data-new]";
let sending = null;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function codeAt(button) {
  let cell = button.parentElement;
  while (!cell.matches(".code")) cell = cell.nextElementSibling;
  return cell.textContent;
}

// A live update may reuse a line's button for another line, or in the other layout.
function placeOf(button) {
  return `${button.ariaLabel} ${button.closest("table").className}`;
}

function fileOf(comment) {
  return files().find((file) => file.dataset.path === comment.path);
}

// Returns the nearest line with the comment's code, as edits above it move it.
function anchorOf(comment) {
  const buttons = fileOf(comment)?.querySelectorAll(`button[data-${comment.side}]`) ?? [];
  const distance = (button) => Math.abs(button.dataset[comment.side] - comment.line);
  const same = [...buttons].filter((button) => codeAt(button) === comment.code);
  return same.sort((a, b) => distance(a) - distance(b))[0];
}

function save(comments) {
  remember("comments", comments);
  draw();
}

function discard(id) {
  save(recall("comments").filter((comment) => comment.id !== id));
}

function discardButton(comment, label) {
  return element("button", {
    type: "button",
    className: "button quiet small",
    ariaLabel: `Discard the comment on ${comment.path}:${comment.line}`,
    onclick: () => discard(comment.id),
  }, label);
}

function editor(comment, anchor) {
  const box = element("textarea", { rows: 2, value: comment.text, placeholder: "What should change here?" });
  box.addEventListener("input", () => {
    const comments = recall("comments");
    comments.find((each) => each.id === comment.id).text = box.value;
    remember("comments", comments);
    drawList(comments);
  });
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    anchor.focus();
    if (!box.value.trim()) discard(comment.id);
  });
  const label = element("label", { className: "field" }, `Your comment on line ${comment.line}`, box);
  const hint = element("span", { className: "muted small" }, "A draft. It is sent with your verdict.");
  const footer = element("footer", {}, hint, discardButton(comment, "Discard"));
  const cell = element("td", { colSpan: anchor.closest("tr").cells.length }, element("div", {}, label, footer));
  const row = element("tr", { id: comment.id, className: "task-comment", anchor }, cell);
  row.dataset.client = "";
  row.place = placeOf(anchor);
  return row;
}

function show(comment) {
  const file = fileOf(comment);
  if (!file) return;
  fold(file, false);
  file.querySelector(".diff-fold")?.setAttribute("open", "");
  (document.getElementById(comment.id)?.querySelector("textarea") ?? file).focus();
}

function drawList(comments) {
  const written = comments.filter((comment) => comment.text.trim());
  document.getElementById("comments").value = JSON.stringify(written);
  const items = written.map((comment) => {
    const place = element("span", { className: "mono" }, `${comment.path}:${comment.line}`);
    const isLoaded = !fileOf(comment)?.querySelector("[data-pending]");
    if (isLoaded && !document.getElementById(comment.id)) place.append(" (not in this diff)");
    const link = element("button", { type: "button", onclick: () => show(comment) }, place, element("span", {}, comment.text));
    return element("li", {}, link, discardButton(comment, "×"));
  });
  const list = document.getElementById("drafts");
  const drawn = JSON.stringify(items.map((item) => item.textContent));
  if (list.drawn !== drawn) list.replaceChildren(...items);
  list.drawn = drawn;
}

function draw() {
  if (!root()) return;
  const comments = recall("comments");
  const unused = new Set(document.querySelectorAll(".task-comment"));
  for (const comment of comments) {
    const anchor = anchorOf(comment);
    if (!anchor) continue;
    comment.line = Number(anchor.dataset[comment.side]);
    const old = document.getElementById(comment.id);
    if (old?.anchor === anchor && old.place === placeOf(anchor)) {
      unused.delete(old);
      continue;
    }
    const row = editor(comment, anchor);
    anchor.closest("tr").after(row);
    if (old?.contains(document.activeElement)) row.querySelector("textarea").focus();
  }
  unused.forEach((row) => row.remove());
  remember("comments", comments);
  drawList(comments);
}

function startComment(button) {
  const side = "old" in button.dataset ? "old" : "new";
  const path = button.closest(".diff-file").dataset.path;
  const line = Number(button.dataset[side]);
  const comments = recall("comments");
  let comment = comments.find((each) => document.getElementById(each.id)?.anchor === button);
  if (!comment) {
    comment = { id: `comment-${crypto.randomUUID()}`, path, side, line, code: codeAt(button), text: "" };
    save([...comments, comment]);
  }
  show(comment);
}

document.addEventListener("click", (event) => {
  if (event.target.matches(LINE)) startComment(event.target);
});

document.addEventListener("keydown", (event) => {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by || !event.target.matches(LINE)) return;
  event.preventDefault();
  const lines = [...event.target.closest("table").querySelectorAll(LINE)];
  lines[lines.indexOf(event.target) + by]?.focus();
});

// Only the comments that were sent are dropped: another may be written while the verdict is on its way.
document.addEventListener("submit", (event) => {
  sending = null;
  if (event.submitter?.name !== "verdict" || !root()) return;
  sending = { task: root().dataset.task, ids: recall("comments").map((comment) => comment.id) };
}, true);

document.addEventListener("ratchet:done", () => {
  if (!sending) return;
  const { task, ids } = sending;
  sending = null;
  remember("comments", recall("comments", task).filter((comment) => !ids.includes(comment.id)), task);
  draw();
}, true);

document.addEventListener("ratchet:render", draw);
document.addEventListener("ratchet:diff", draw);
window.addEventListener("storage", draw);
draw();
