// Fetches what the site puts beside these modules: the wasm, and the compiled templates.

import * as glue from './engine.js';

/** @import { Exports } from './engine.js' */

/** @param {string} file */
const fetchBeside = (file) => fetch(new URL(file, import.meta.url));

export async function load() {
  const [{ instance }, buffer] = await Promise.all([
    WebAssembly.instantiateStreaming(fetchBeside('engine_bg.wasm'), { './engine_bg.js': glue }),
    fetchBeside('program.bin').then((response) => response.arrayBuffer()),
  ]);
  const exports = /** @type {Exports} */ (instance.exports);
  const { memory } = exports;
  glue.__wbg_set_wasm(exports);
  exports.__wbindgen_start();
  const wasmMemory = () => ({ reserved: memory.buffer.byteLength, live: glue.liveBytes() });
  Object.assign(globalThis, { planlab: { wasmMemory } });
  return { exports, memory, bytes: new Uint8Array(buffer) };
}
