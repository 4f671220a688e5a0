// Reading a page's memory.
/* exported readMemory, growNumberCaches, hold, holdWasm */

async function readMemory() {
  /** @type {{ bytes: number, breakdown: { bytes: number, types: string[] }[] }} */
  const { bytes, breakdown } = await Reflect.get(performance, "measureUserAgentSpecificMemory").call(performance);
  const dom = breakdown.filter(({ types }) => types.includes("DOM"));
  return {
    bytes,
    dom: dom.reduce((sum, part) => sum + part.bytes, 0),
    // Only a module's own allocator knows how much of its memory is in use.
    wasmLive: Reflect.get(window, "planlab")?.wasmMemory?.().live,
  };
}

function growNumberCaches() {
  // Enough to collide, and too few to bring in an optimising compiler.
  for (let number = 1; number < 200; number++) `${number * 7919}${number / 7}`.trim();
}

/** @param {number} bytes */
function hold(bytes) {
  Reflect.set(window, Symbol.for("planlab.held"), new Uint8Array(bytes).fill(1));
}

/**
 * Takes the place of whatever was held before.
 * @param {number} bytes
 * @param {boolean} shared
 */
function holdWasm(bytes, shared) {
  const memory = new WebAssembly.Memory({ initial: bytes / 65536, maximum: bytes / 65536, shared });
  Reflect.set(window, Symbol.for("planlab.held"), [memory, new Uint8Array(memory.buffer).fill(1)]);
}
