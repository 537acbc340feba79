// Make one element look like another, changing as little as possible. Elements stay in place, so
// the browser keeps their focus, their scroll position and whatever was typed into them.

const OWNED_BY_THE_BROWSER = new Set(["open", "aria-busy"]);

export function morph(current, wanted) {
  if (current.nodeType !== Node.ELEMENT_NODE) {
    if (current.nodeValue !== wanted.nodeValue) current.nodeValue = wanted.nodeValue;
    return;
  }
  if (current.hasAttribute("data-keep") && wanted.hasAttribute("data-keep")) return;
  const version = wanted.getAttribute("data-version");
  if (version !== null && version === current.getAttribute("data-version")) return;
  morphAttributes(current, wanted);
  morphChildren(current, wanted);
}

function morphAttributes(current, wanted) {
  for (const name of current.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && !OWNED_BY_THE_BROWSER.has(name)) current.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (current.getAttribute(name) !== value && !OWNED_BY_THE_BROWSER.has(name)) {
      current.setAttribute(name, value);
    }
  }
}

function morphChildren(current, wanted) {
  const spare = new Map();
  for (const child of current.childNodes) {
    if (isAddedByScript(child)) continue;
    const key = keyOf(child);
    if (!spare.has(key)) spare.set(key, []);
    spare.get(key).push(child);
  }
  const children = [...wanted.childNodes].map((child) => {
    const match = spare.get(keyOf(child))?.shift();
    if (!match) return child;
    morph(match, child);
    return match;
  });
  for (const child of [...spare.values()].flat()) child.remove();
  arrange(current, children);
}

// Put the children in order. Moving the one with the focus would blur it, so the rest go around it.
function arrange(parent, children) {
  let next = parent.firstChild;
  for (const child of children) {
    while (next && isAddedByScript(next)) next = next.nextSibling;
    if (child === next || child.contains(document.activeElement)) {
      next = child.nextSibling;
    } else {
      parent.insertBefore(child, next);
    }
  }
}

// Children with the same key are matched in order. A field is never taken for another one.
function keyOf(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  const id = node.getAttribute("id");
  if (id) return `${node.nodeName}#${id}`;
  const key = `${node.nodeName} ${node.getAttribute("name")} ${node.classList[0]}`;
  if (node.type === "checkbox" || node.type === "radio") return `${key} ${node.value}`;
  return key;
}

function isAddedByScript(node) {
  return node.nodeType === Node.ELEMENT_NODE && node.hasAttribute("data-client");
}
