// Connects a view to the DOM. As in Ember, writes and events are rendered in a microtask.

import { createHost } from './edits.js';
import { load } from './load.js';

/** @import { Host, View } from './engine.js' */

/**
 * @param {Element} root
 * @param {(program: Uint8Array, host: Host) => View} open
 */
export async function mountView(root, open) {
  const { memory, bytes } = await load();
  const resolved = Promise.resolve();
  let scheduled = false;

  function flush() {
    scheduled = false;
    if (!view.rerender()) view.throwError();
  }

  function schedule() {
    if (!scheduled) resolved.then(flush);
    scheduled = true;
  }

  /** @param {number} value */
  function write(value) {
    if (!view.write(value)) view.throwError();
    schedule();
  }

  const host = createHost(memory, root, (callback) => {
    if (!view.dispatch(callback)) view.throwError();
    schedule();
  });
  const view = open(bytes, host);
  return { view, write, schedule };
}
