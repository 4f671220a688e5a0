// Posts every database row, and then the rows that change, for ever.

import { readQuery } from './query.js';
import { randomStream } from './random.js';

/** @import { Database, Query } from './apps.js' */

const QUERY_SLOTS = 12;

/**
 * @param {() => number} random
 * @returns {Query}
 */
function runningQuery(random) {
  const elapsed = random() * 15;
  const waiting = random() < 0.5;
  let text = 'SELECT blah FROM something';
  if (random() < 0.2) text = '<IDLE> in transaction';
  if (random() < 0.1) text = 'vacuum';
  return { elapsed, waiting, text };
}

/**
 * @param {string} name
 * @param {() => number} random
 * @returns {Database}
 */
function database(name, random) {
  const lastRunning = Math.floor(random() * 10 + 1);
  const queries = Array.from({ length: QUERY_SLOTS }, (_, slot) =>
    slot <= lastRunning ? runningQuery(random) : { elapsed: null, waiting: false, text: '' },
  );
  const countClass = lastRunning === 10 ? 'label label-warning' : 'label label-success';
  return { name, countClass, queries, topFive: queries.slice(0, 5) };
}

onmessage = async ({ data: search }) => {
  const { rows, mutations, seed } = readQuery(search);
  const random = randomStream(seed);
  const delays = randomStream(seed);
  const names = Array.from({ length: rows }, (_, row) => `cluster${row + 1}`).flatMap((name) => [
    name,
    `${name} secondary`,
  ]);
  postMessage(names.map((name) => database(name, random)));
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, delays() * 15));
    postMessage(names.flatMap((name) => (random() < mutations / 100 ? database(name, random) : [])));
  }
};
