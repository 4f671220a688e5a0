// The slowdown that `planlab calibrate` plants.
/* exported stall, stallNextEvent */

/**
 * Keeps the thread busy, and returns for how long it really did.
 * @param {number} milliseconds
 */
function stall(milliseconds) {
  const began = performance.now();
  let elapsed = 0;
  while (elapsed < milliseconds) elapsed = performance.now() - began;
  return elapsed;
}

/**
 * @param {string} type
 * @param {number} milliseconds
 */
function stallNextEvent(type, milliseconds) {
  addEventListener(type, () => stall(milliseconds), { capture: true, once: true });
}
