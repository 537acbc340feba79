// What the browser remembers of a review: lists, kept by repo and task.

export function root() {
  return document.querySelector("[data-task]");
}

export function files() {
  return [...document.querySelectorAll("#changes .diff-file")];
}

export function recall(name, task = root().dataset.task) {
  return JSON.parse(localStorage.getItem(`${name} ${task}`) ?? "[]");
}

export function remember(name, list, task = root().dataset.task) {
  if (list.length) localStorage.setItem(`${name} ${task}`, JSON.stringify(list));
  else localStorage.removeItem(`${name} ${task}`);
}
