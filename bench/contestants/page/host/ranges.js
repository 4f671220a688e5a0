// Edits of several sibling nodes at once.

/**
 * @param {Node} first
 * @param {Node} last
 * @param {Node} parent
 * @param {Node | null} before
 */
export function moveRange(first, last, parent, before) {
  for (let /** @type {Node | null} */ node = first; node && node !== before; ) {
    /** @type {Node | null} */
    const next = node === last ? null : node.nextSibling;
    parent.insertBefore(node, before);
    node = next;
  }
}

/**
 * @param {ChildNode} first
 * @param {ChildNode} last
 */
export function removeRange(first, last) {
  if (first !== last && !first.previousSibling && !last.nextSibling && first.parentNode) {
    first.parentNode.textContent = '';
    return;
  }
  for (let /** @type {ChildNode | null} */ node = first; node; ) {
    /** @type {ChildNode | null} */
    const next = node === last ? null : node.nextSibling;
    node.remove();
    node = next;
  }
}

/**
 * Returns the first and last node inserted.
 * @param {string} html
 * @param {Node} parent
 * @param {Node | null} before
 */
export function insertHtml(html, parent, before) {
  const previous = before ? before.previousSibling : parent.lastChild;
  // Only an element can insert HTML beside itself.
  const marker = parent.insertBefore(document.createElement('span'), before);
  marker.insertAdjacentHTML('beforebegin', html);
  if (marker.previousSibling === previous) marker.before(new Comment());
  const bounds = [previous ? previous.nextSibling : parent.firstChild, marker.previousSibling];
  marker.remove();
  return bounds;
}

/**
 * Inserts a node or a fragment's children. Returns the first and last node inserted.
 * @param {Node} source
 * @param {Node} parent
 * @param {Node | null} before
 */
export function adopt(source, parent, before) {
  const isFragment = source instanceof DocumentFragment;
  if (isFragment && !source.firstChild) source.append(new Comment());
  const bounds = isFragment ? [source.firstChild, source.lastChild] : [source, source];
  parent.insertBefore(source, before);
  return bounds;
}

/** @param {string} html */
export function parseFragment(html) {
  const template = document.createElement('template');
  template.innerHTML = html;
  return document.importNode(template.content, true);
}

/** @param {string} html */
export function parseNode(html) {
  const fragment = parseFragment(html);
  return fragment.firstChild ? fragment.removeChild(fragment.firstChild) : new Text();
}
