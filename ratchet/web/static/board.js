// Fills in what takes git or transcripts to know, and lets a card be dragged to another column.
import { load } from "./app.js";

const WORK_PAUSE_MS = 1000;
const COSTS_PAUSE_MS = 15000;

// Returns a function that runs the job one at a time, with a pause after each run.
function throttled(job, pause) {
  let isBusy = false;
  let isOwed = false;
  return async function run() {
    isOwed = isBusy;
    if (isBusy) return;
    isBusy = true;
    const started = performance.now();
    await job();
    // Slow work earns a longer pause, so that a big board cannot keep a core busy.
    setTimeout(
      () => {
        isBusy = false;
        if (isOwed) run();
      },
      Math.max(pause, performance.now() - started),
    );
  };
}

// Returns the server's HTML as nodes, or null if it failed. The shell reports a lost connection.
async function fragment(address) {
  const template = document.createElement("template");
  try {
    template.innerHTML = await load(address);
  } catch {
    return null;
  }
  return template.content;
}

async function fillWork() {
  for (const slot of document.querySelectorAll("[data-work]")) {
    if (!slot.isConnected) continue;
    const facts = await fragment(slot.dataset.work);
    if (facts) slot.replaceChildren(...facts.children);
  }
}

async function fillCosts() {
  const slots = [...document.querySelectorAll("[data-cost]")];
  if (!slots.length) return;
  const address = new URL(document.getElementById("board").dataset.costs, location.href);
  for (const slot of slots) {
    address.searchParams.append("task", slot.dataset.cost);
    slot.dataset.asked = "";
  }
  const costs = await fragment(address.pathname + address.search);
  for (const cost of [...(costs?.children ?? [])]) {
    document.getElementById(`cost-${cost.dataset.task}`)?.replaceChildren(cost);
  }
}

const updateWork = throttled(fillWork, WORK_PAUSE_MS);
const updateCosts = throttled(fillCosts, COSTS_PAUSE_MS);
const addNewCosts = throttled(fillCosts, WORK_PAUSE_MS);

function fill() {
  if (!document.getElementById("board")) return;
  updateWork();
  if (document.querySelector("[data-cost]:not([data-asked])")) addNewCosts();
  else updateCosts();
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".board-menu[open]")) {
    if (menu !== except) menu.open = false;
  }
}

let dragged = null;

// Returns the button in the dragged card's menu that moves it to the column under the pointer.
function moveButton(event) {
  const status = event.target.closest?.("[data-status]")?.dataset.status;
  return status && dragged?.querySelector(`button[name="to"][value="${status}"]`);
}

document.addEventListener("dragstart", (event) => {
  dragged = event.target.closest?.(".board-card");
});
document.addEventListener("dragend", () => {
  dragged = null;
});
document.addEventListener("dragover", (event) => {
  if (moveButton(event)) event.preventDefault();
});
document.addEventListener("drop", (event) => {
  const button = moveButton(event);
  if (!button) return;
  event.preventDefault();
  button.form.requestSubmit(button);
});

document.addEventListener("click", (event) => closeMenus(event.target.closest(".board-menu")));
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeMenus();
});
document.addEventListener("ratchet:done", () => closeMenus(), true);
// A refusal is shown in the card's menu, which a drag has not opened.
document.addEventListener(
  "ratchet:refused",
  (event) => event.target.closest?.(".board-menu")?.setAttribute("open", ""),
  true,
);
document.addEventListener("ratchet:render", fill);
fill();
