// Plays one scenario into a root element, and observes its frames.

import { createHost } from '../edits.js';
import { defineTraceElement } from './trace-element.js';

/** @import { Playlist } from '../engine.js' */

defineTraceElement();

export class ScenarioView {
  /** The time spent looking for elements to click, which is no part of a sample. */
  searchMs = 0;
  /** @type {NodeListOf<Element> | undefined} */
  #elements;
  /** @type {Map<Element, number>} */
  #ids = new Map();
  /** @type {unknown[]} A listener's error would otherwise go to the window. */
  #listenerErrors = [];

  /**
   * @param {Element} root
   * @param {WebAssembly.Memory} memory
   * @param {Playlist} playlist
   * @param {number} index
   * @param {string} variant
   */
  constructor(root, memory, playlist, index, variant) {
    this.root = root;
    const host = createHost(memory, root, (callback) => {
      try {
        this.playback.dispatch(callback);
      } catch (error) {
        this.#listenerErrors.push(error);
      }
    });
    /** @type {import('../engine.js').Playback} */
    this.playback = playlist.open(index, variant, host);
  }

  /** Applies the next step and renders it. Returns false if no step was left. */
  step() {
    if (!this.playback.beginStep()) return false;
    for (let target; (target = this.playback.writeUntilClick(this)) !== undefined; ) {
      // A plain event neither follows a link nor toggles a checkbox.
      this.#find()[target].dispatchEvent(new Event('click', { bubbles: true }));
      if (this.#listenerErrors.length > 0) throw this.#listenerErrors[0];
    }
    this.playback.rerender();
    this.#elements = undefined;
    return true;
  }

  count() {
    return this.#find().length;
  }

  #find() {
    if (!this.#elements) {
      const began = performance.now();
      this.#elements = this.root.querySelectorAll('*');
      this.searchMs += performance.now() - began;
    }
    return this.#elements;
  }

  frame() {
    const elements = [...this.#find()];
    for (const element of elements) {
      if (!this.#ids.has(element)) this.#ids.set(element, this.#ids.size);
    }
    const props = elements.flatMap((element, position) => {
      if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return [];
      const isCheckbox = element instanceof HTMLInputElement && element.type === 'checkbox';
      return [[position, isCheckbox ? { checked: element.checked } : { value: element.value }]];
    });
    return {
      html: this.root.innerHTML,
      ids: elements.map((element) => this.#ids.get(element)),
      log: this.playback.takeLog(),
      props: props.length > 0 ? Object.fromEntries(props) : undefined,
    };
  }
}
