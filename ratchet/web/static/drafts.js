// What was typed into a form and not yet sent. It outlives a reload, and a visit to another page.

const TYPED = 'textarea, select, input:not([type="hidden"], [type="checkbox"], [type="radio"])';
const seen = new WeakSet();

document.addEventListener("input", ({ target }) => {
  const key = keyOf(target);
  if (key) sessionStorage.setItem(key, target.value);
});

// Fill the fields that have appeared since the last call.
export function restoreDrafts() {
  for (const field of document.querySelectorAll(TYPED)) {
    if (seen.has(field)) continue;
    seen.add(field);
    const key = keyOf(field);
    const draft = key && sessionStorage.getItem(key);
    if (draft) field.value = draft;
  }
}

// Return a function that forgets a form's drafts, even after the person has left its page.
export function draftEraser(form) {
  const keys = [...form.elements].map(keyOf).filter(Boolean);
  return () => keys.forEach((key) => sessionStorage.removeItem(key));
}

function keyOf(field) {
  const form = field.form;
  if (!field.matches(TYPED) || !field.name || !form?.matches('[id][method="post"]')) return null;
  const place = [location.pathname, form.getAttribute("action"), form.getAttribute("id")];
  return `draft ${place.join(" ")} ${field.name}`;
}
