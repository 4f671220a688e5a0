// The slowdown that `planlab calibrate` plants.
/* exported stall, stallNextEvent */

/** Between two readings further apart than this, the thread did not have its core. */
const LONGEST_STEP = 0.25;

/**
 * Keeps the thread busy, and returns for how long it really did.
 * @param {number} milliseconds
 * @param {boolean} inCpuTime
 */
function stall(milliseconds, inCpuTime) {
  let elapsed = 0;
  for (let last = performance.now(); elapsed < milliseconds; ) {
    const step = performance.now() - last;
    last += step;
    if (!inCpuTime || step < LONGEST_STEP) elapsed += step;
  }
  return elapsed;
}

/**
 * @param {string} type
 * @param {number} milliseconds
 * @param {boolean} inCpuTime
 */
function stallNextEvent(type, milliseconds, inCpuTime) {
  addEventListener(type, () => stall(milliseconds, inCpuTime), { capture: true, once: true });
}
