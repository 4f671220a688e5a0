// The seeded generator behind every random choice.

/**
 * mulberry32: a stream of numbers in [0, 1).
 * @param {number} seed
 */
export function randomStream(seed) {
  let state = seed | 0;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

/**
 * @template T
 * @param {readonly T[]} choices
 * @param {() => number} random
 */
export function pick(choices, random) {
  return /** @type {T} */ (choices[Math.floor(random() * choices.length)]);
}
