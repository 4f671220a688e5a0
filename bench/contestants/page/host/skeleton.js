// A static tree that is cloned whole, and the walk that finds its holes.

export class Skeleton {
  /**
   * @param {Node} element
   * @param {number[]} walk
   */
  constructor(element, walk) {
    this.element = element;
    this.walk = walk;
  }

  /**
   * Returns a copy, and stores each of its bound nodes under the next id from `words[at]` on.
   * @param {Uint32Array} words
   * @param {number} at
   * @param {unknown[]} nodes
   */
  clone(words, at, nodes) {
    const { walk } = this;
    const copy = this.element.cloneNode(true);
    /** @type {any} */
    let node = copy;
    for (let step = 0; step < walk.length; step++) {
      switch (walk[step]) {
        case /* Bind */ 0:
          nodes[words[at++]] = node;
          break;
        case /* FirstChild */ 1:
          node = node.firstChild;
          break;
        case /* NextSibling */ 2:
          node = node.nextSibling;
          break;
        case /* Parent */ 3:
          node = node.parentNode;
          break;
      }
    }
    return copy;
  }
}
