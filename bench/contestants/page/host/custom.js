// Dynamic attributes of custom elements, which Ember sets as properties where the element has them.

const IS_FIRST = 1;
const HAS_CHANGED = 2;
const OMITS_ATTRIBUTE = 4;

/** @type {WeakMap<Element, Map<string, string | undefined>>} The property behind each attribute. */
const decisions = new WeakMap();

/**
 * As in Ember, the first write decides, so an element that is defined later keeps its attribute.
 * @param {Element & Record<string, unknown>} element
 * @param {string} name
 * @param {number} write The word of a `CustomWrite`.
 * @param {unknown} value
 */
export function setCustom(element, name, write, value) {
  const properties = decisions.get(element) ?? new Map();
  if (write & IS_FIRST) {
    properties.set(name, [name, name.toLowerCase()].find((key) => key in element));
    decisions.set(element, properties);
  }
  const property = properties.get(name);
  if (property === undefined) {
    if (!(write & OMITS_ATTRIBUTE)) element.setAttribute(name, value === true ? '' : String(value));
    else if (!(write & IS_FIRST)) element.removeAttribute(name);
  } else if (write & HAS_CHANGED) {
    element[property] = value;
    if (value === null || value === undefined) element.removeAttribute(property);
  }
}
