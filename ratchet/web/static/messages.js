// Telling the person something: in a toast, beside a form, or in the connection's banner.

const TOAST_MS = 5000;

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// Return a sentence as nodes, with what stands between backticks as code. It is never markup.
function sentence(text, detail) {
  const parts = text.split(/`([^`]+)`/);
  const nodes = parts.map((part, at) => (at % 2 ? element("code", "", part) : part));
  if (detail) nodes.push(element("pre", "", detail));
  return nodes;
}

// A bad one stays until it is dismissed.
export function toast(message, tone = "good", detail = "") {
  const dismiss = element("button", "button quiet small", "×");
  dismiss.setAttribute("aria-label", "Dismiss");
  const shown = element("div", `notice ${tone}`, element("div", "", ...sentence(message, detail)), dismiss);
  dismiss.onclick = () => shown.remove();
  document.getElementById("toasts").append(shown);
  if (tone !== "bad") setTimeout(() => shown.remove(), TOAST_MS);
}

// Show a message at the end of a form, in place of the last one. With none, only clear that.
export function showBeside(form, message, tone, detail) {
  form.querySelector(".form-status")?.remove();
  if (!message) return;
  const shown = element("div", `form-status notice ${tone}`, ...sentence(message, detail));
  shown.setAttribute("role", tone === "bad" ? "alert" : "status");
  shown.toggleAttribute("data-client");
  form.append(shown);
}

export function showConnection(problem) {
  const banner = document.getElementById("connection");
  if (banner.dataset.problem === problem) return;
  banner.dataset.problem = problem;
  banner.replaceChildren(...sentence(problem));
  banner.hidden = !problem;
  document.body.classList.toggle("cut-off", Boolean(problem));
}
