// Connects a view to the DOM. As in Ember, writes and events are rendered in a microtask.

import { createHost } from './edits.js';
import { load } from './load.js';

/** @import { Host, View } from './engine.js' */

/**
 * @param {Element} root
 * @param {(program: Uint8Array, host: Host) => View} open
 */
export async function mountView(root, open) {
  const { exports, memory, bytes } = await load();
  // Called without wasm-bindgen's methods, which V8 would compile in the first update.
  const { view_rerender: rerender, view_write: writeValue } = exports;
  const resolved = Promise.resolve();
  let scheduled = false;

  function flush() {
    scheduled = false;
    if (!rerender(address)) view.throwError();
  }

  function schedule() {
    if (!scheduled) resolved.then(flush);
    scheduled = true;
  }

  /** @param {number} value */
  function write(value) {
    if (!writeValue(address, value)) view.throwError();
    // The test spares a burst of writes a call each.
    if (!scheduled) schedule();
  }

  const host = createHost(memory, root, (callback) => {
    if (!view.dispatch(callback)) view.throwError();
    schedule();
  });
  const view = open(bytes, host);
  const address = view.__wbg_ptr;
  return { view, write, schedule };
}
