/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Makes an element from `tag.class.class`. Strings become text nodes, never markup.
 * @param {string} selector
 * @param {Child[]} [children]
 * @param {Record<string, string>} [attributes]
 */
export function element(selector, children = [], attributes = {}) {
  const [tag = "div", ...classes] = selector.split(".");
  const isDrawn = tag === "svg" || tag === "path";
  const made = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  if (classes.length > 0) made.setAttribute("class", classes.join(" "));
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const child of children) if (child) made.append(child);
  return made;
}

/** @param {Node} node */
const identity = (node) =>
  `${node.nodeName} ${node instanceof Element ? node.id || node.getAttribute("data-key") : ""}`;

/**
 * Makes `parent` hold `wanted`, touching only what differs. Nodes that stay are not replaced, so scrolling, focus,
 * open details and a half-copied name all outlast a refresh.
 * @param {Element} parent
 * @param {Node[]} wanted
 */
export function patch(parent, wanted) {
  const spare = [...parent.childNodes];
  const nodes = wanted.map((next) => {
    const index = spare.findIndex((node) => identity(node) === identity(next));
    const [present] = index < 0 ? [] : spare.splice(index, 1);
    if (present) update(present, next);
    return present ?? next;
  });
  for (const node of spare) node.remove();
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

/**
 * @param {Node} present
 * @param {Node} next
 */
function update(present, next) {
  if (present instanceof Element && next instanceof Element) {
    for (const name of present.getAttributeNames())
      if (name !== "open" && !next.hasAttribute(name)) present.removeAttribute(name);
    for (const { name, value } of next.attributes)
      if (present.getAttribute(name) !== value) present.setAttribute(name, value);
    patch(present, [...next.childNodes]);
  } else if (present.textContent !== next.textContent) {
    present.textContent = next.textContent;
  }
}
