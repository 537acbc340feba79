// Keyboard shortcuts. A control declares its own with `data-key` and `data-key-help`.

import { element } from "./messages.js";

const BUILT_IN = [
  ["j", "Next item"],
  ["k", "Previous item"],
  ["Enter", "Open the item"],
  ["Ctrl+Enter", "Send the form"],
  ["Esc", "Leave a field, or close a dialog"],
];
const FIELD = 'textarea, select, input:not([type="checkbox"], [type="radio"])';
let prefix = "";

document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.isComposing || event.key === "Shift") return;
  if (event.target.matches(FIELD)) return pressInField(event);
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const keys = prefix + event.key;
  prefix = keys === "g" ? "g " : "";
  if (press(keys, event.target)) event.preventDefault();
});

function pressInField(event) {
  const field = event.target;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && field.form) {
    event.preventDefault();
    [...field.form.elements].find((control) => control.type === "submit")?.click();
  } else if (event.key === "Escape" && !field.closest("dialog")) {
    field.blur();
    field.closest("[data-item]")?.focus();
  }
}

// Do what the keys stand for, and return whether they stand for anything.
function press(keys, focused) {
  const item = focused.closest("[data-item]");
  const selector = `[data-key="${CSS.escape(keys)}"]`;
  // A shortcut within an item applies only while that item has the focus.
  const general = [...document.querySelectorAll(selector)].find((each) => !each.closest("[data-item]"));
  const control = item?.querySelector(selector) ?? general;
  if (control?.matches(FIELD)) control.focus();
  else if (control) control.click();
  else if (keys === "j" || keys === "k") step(item, keys === "j" ? 1 : -1);
  else if (keys === "Enter" && focused === item && !item.matches("a")) item.querySelector("a[href]")?.click();
  else return false;
  return true;
}

function step(item, by) {
  const items = [...document.querySelectorAll("[data-item]")].filter((each) => each.checkVisibility());
  const next = item ? items[items.indexOf(item) + by] : items[0];
  next?.focus();
}

export function showShortcuts() {
  const declared = [...document.querySelectorAll("[data-key-help]")];
  const all = new Map([...declared.map(({ dataset }) => [dataset.key, dataset.keyHelp]), ...BUILT_IN]);
  const rows = [...all].flatMap(([keys, help]) => [
    element("dt", "", ...keys.split(" ").map((key) => element("kbd", "", key))),
    element("dd", "", help),
  ]);
  document.getElementById("shortcut-list").replaceChildren(...rows);
  document.getElementById("shortcuts").showModal();
}
