// The write loop of the rere apps, and what their checks read.

import { yielder } from './timing.js';

/** @import { Writer } from './apps.js' */

/**
 * Writes `valueAt(from)` up to `valueAt(to - 1)` without yielding.
 * @param {Writer} app
 * @param {number} from
 * @param {number} to
 * @param {(index: number) => number} valueAt
 */
export function writeBurst(app, from, to, valueAt) {
  const writes = () => {
    for (let index = from; index < to; index++) app.write(valueAt(index));
  };
  if (app.batch) app.batch(writes);
  else writes();
}

/**
 * Sets `:start`, makes the writes that the query asks for, and calls `finish` with no yield
 * after the last one.
 * @param {Writer} app
 * @param {{updates: number, percentRandomAwait: number, yieldsTask: boolean}} query
 * @param {(index: number) => number} valueAt
 * @param {() => void} finish
 */
export async function writeAll(app, { updates, percentRandomAwait, yieldsTask }, valueAt, finish) {
  const pause = yielder(yieldsTask);
  performance.mark(':start');
  if (percentRandomAwait > 0) {
    for (let index = 0; index < updates; index++) {
      await pause();
      app.write(valueAt(index));
    }
  } else {
    writeBurst(app, 0, updates, valueAt);
  }
  finish();
}

export function outputText() {
  return document.querySelector('output')?.textContent ?? '';
}

/** @param {string | null} text */
export function withoutWhitespace(text) {
  return (text ?? '').replace(/\s/g, '');
}
