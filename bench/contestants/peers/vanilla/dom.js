/**
 * Parses one element, to be cloned.
 * @param {string} html
 */
export function parse(html) {
  const template = document.createElement('template');
  template.innerHTML = html;
  return document.importNode(/** @type {HTMLElement} */ (template.content.firstChild), true);
}

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
export function find(parent, selector) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}
