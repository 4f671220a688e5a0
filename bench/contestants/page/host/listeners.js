// Event listeners that cost no `addEventListener` until an event is on its way to them.
//
// Each node keeps a list of its listeners. One capturing listener on each root sees an event
// first and adds the real ones along its path, so that order, phases, `once` and the microtasks
// between listeners are the DOM's own.

const CAPTURE = 1;
const ONCE = 2;
const PASSIVE = 4;
const FIRST = Symbol('first listener');

/** @typedef {EventTarget & {[FIRST]?: Listener | null}} Target */

class Listener {
  /**
   * @param {Listeners} owner
   * @param {number} nodeId
   * @param {string} type
   * @param {number} callback
   * @param {number} options
   */
  constructor(owner, nodeId, type, callback, options) {
    this.owner = owner;
    this.nodeId = nodeId;
    this.type = type;
    this.callback = callback;
    this.options = options;
    this.added = false;
    /** @type {Listener | null} */
    this.next = null;
  }

  /**
   * Whether the DOM would take this for the same listener.
   * @param {string} type
   * @param {number} callback
   * @param {number} options
   */
  is(type, callback, options) {
    return this.callback === callback && this.type === type && !((this.options ^ options) & CAPTURE);
  }

  /** @param {Event} event */
  handleEvent(event) {
    if (this.options & ONCE) unlink(/** @type {Target} */ (event.currentTarget), this);
    this.owner.dispatch(this.callback);
  }
}

/**
 * @param {Target} node
 * @param {Listener} listener
 */
function unlink(node, listener) {
  if (listener.added) {
    node.removeEventListener(listener.type, listener, Boolean(listener.options & CAPTURE));
  }
  let earlier = node[FIRST];
  if (earlier === listener) node[FIRST] = listener.next;
  for (; earlier; earlier = earlier.next) {
    if (earlier.next === listener) earlier.next = listener.next;
  }
}

export class Listeners {
  /** @type {Set<string>} */
  #types = new Set();
  /** @type {Map<number, EventTarget>} */
  #roots = new Map();
  /** @type {Event | null} */
  #event = null;

  /** @param {(callback: number) => void} dispatch */
  constructor(dispatch) {
    this.dispatch = dispatch;
  }

  /**
   * Watches a node that may be the top of a tree, until its id is freed.
   * @param {EventTarget} root
   * @param {number} nodeId
   */
  addRoot(root, nodeId) {
    this.#roots.set(nodeId, root);
    for (const type of this.#types) root.addEventListener(type, this, true);
  }

  /**
   * @param {Target} node
   * @param {number} nodeId
   * @param {string} type
   * @param {number} callback
   * @param {number} options
   */
  listen(node, nodeId, type, callback, options) {
    if (!this.#types.has(type)) {
      this.#types.add(type);
      for (const root of this.#roots.values()) root.addEventListener(type, this, true);
    }
    let last = null;
    for (let listener = node[FIRST]; listener; listener = listener.next) {
      if (listener.is(type, callback, options)) return;
      last = listener;
    }
    const listener = new Listener(this, nodeId, type, callback, options);
    if (last) last.next = listener;
    else node[FIRST] = listener;
  }

  /**
   * @param {Target} node
   * @param {string} type
   * @param {number} callback
   * @param {number} options
   */
  unlisten(node, type, callback, options) {
    for (let listener = node[FIRST]; listener; listener = listener.next) {
      if (listener.is(type, callback, options)) unlink(node, listener);
    }
  }

  /**
   * @param {Target} node
   * @param {number} nodeId
   */
  free(node, nodeId) {
    for (let listener = node[FIRST]; listener; listener = listener.next) {
      if (listener.nodeId === nodeId) unlink(node, listener);
    }
    if (this.#roots.size > 1) this.#roots.delete(nodeId);
  }

  /** After a render between two listeners of one event, lets that event reach any new ones. */
  catchUp() {
    if (this.#event?.eventPhase) this.handleEvent(this.#event);
    else this.#event = null;
  }

  /** @param {Event} event */
  handleEvent(event) {
    this.#event = event;
    for (const node of /** @type {Target[]} */ (event.composedPath())) {
      for (let listener = node[FIRST]; listener; listener = listener.next) {
        if (listener.added || listener.type !== event.type) continue;
        listener.added = true;
        node.addEventListener(listener.type, listener, {
          capture: Boolean(listener.options & CAPTURE),
          passive: Boolean(listener.options & PASSIVE),
        });
      }
    }
  }
}
