// The scenarios' custom element. Each write to one of its own properties shows in an attribute.
// The oracle defines this one too, and core/testbed/src/memory_dom/custom.rs models it.

class TraceElement extends HTMLElement {
  /** @param {unknown} value */
  set value(value) {
    this.#trace('data-value', value);
  }

  /** @param {unknown} value */
  set itemCount(value) {
    this.#trace('data-itemcount', value);
  }

  /**
   * @param {string} attribute
   * @param {unknown} value
   */
  #trace(attribute, value) {
    this.setAttribute(attribute, `${this.getAttribute(attribute) ?? ''}(${typeof value} ${value})`);
  }
}

export function defineTraceElement() {
  customElements.define('trace-element', TraceElement);
}
