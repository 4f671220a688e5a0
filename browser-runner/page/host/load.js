// Fetches what the site puts beside these modules: the wasm, and the compiled templates.

import init, { liveBytes } from './engine.js';

/** @param {string} file */
const fetchBeside = (file) => fetch(new URL(file, import.meta.url));

export async function load() {
  const [{ memory }, buffer] = await Promise.all([
    init({ module_or_path: fetchBeside('engine_bg.wasm') }),
    fetchBeside('program.bin').then((response) => response.arrayBuffer()),
  ]);
  const wasmMemory = () => ({ reserved: memory.buffer.byteLength, live: liveBytes() });
  Object.assign(globalThis, { planlab: { wasmMemory } });
  return { memory, bytes: new Uint8Array(buffer) };
}
