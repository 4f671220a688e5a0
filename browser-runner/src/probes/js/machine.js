// Measurements of the browser itself, taken on a blank page.
/* exported prepareLoop, timeLoop, framesPerSecond */

const LOOP = Symbol.for("planlab.loop");

/** Leaves a fixed loop on the page, run often enough to be fully compiled. */
function prepareLoop() {
  const loop = () => {
    let state = 1;
    for (let step = 0; step < 1e5; step++) state = Math.imul(state, 48271) ^ step;
    return state;
  };
  Reflect.set(window, LOOP, loop);
  timeLoop();
}

/** The median of five timings, each long enough to span several of the throttler's pauses. */
function timeLoop() {
  /** @type {() => number} */
  const loop = Reflect.get(window, LOOP);
  const times = Array.from({ length: 5 }, () => {
    const began = performance.now();
    let sum = 0;
    for (let round = 0; round < 20; round++) sum += loop();
    return { time: performance.now() - began, sum };
  });
  return times.sort((a, b) => a.time - b.time)[2]?.time;
}

/** The display's rate, from the median interval between frames that have nothing to do. */
async function framesPerSecond() {
  /** @type {number[]} */
  const intervals = [];
  let last = await new Promise(requestAnimationFrame);
  while (intervals.length < 11) {
    const now = await new Promise(requestAnimationFrame);
    intervals.push(now - last);
    last = now;
  }
  return 1000 / (intervals.sort((a, b) => a - b)[5] ?? NaN);
}
