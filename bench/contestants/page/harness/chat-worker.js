// Posts an empty batch, and then one chat message at a time, for ever.

import { readQuery } from './query.js';
import { pick, randomStream } from './random.js';

const NAMES = ['amber', 'basalt', 'cobalt', 'dune', 'ember', 'fjord', 'granite', 'heron'];
const OPENINGS = ['We should', 'Somebody has to', 'It would help to', 'Before noon, please'];
const VERBS = ['reindex', 'compress', 'drain', 'replicate', 'vacuum', 'rebalance', 'throttle'];
const ADJECTIVES = ['primary', 'redundant', 'sharded', 'stale', 'virtual', 'write-ahead'];
const NOUNS = ['cache', 'cursor', 'journal', 'partition', 'pipeline', 'replica', 'snapshot'];

onmessage = async ({ data: search }) => {
  const random = randomStream(readQuery(search).seed);
  /** @param {string[][]} lists */
  const words = (...lists) => lists.map((list) => pick(list, random)).join(' ');
  postMessage([]);
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, random() * 100));
    const author = `${words(NAMES)}_${words(NOUNS)}${Math.floor(random() * 100)}`;
    const action = `${words(OPENINGS, VERBS)} the ${words(ADJECTIVES, NOUNS)}`;
    const reason = `so that the ${words(ADJECTIVES, NOUNS)} can ${words(VERBS)} again!`;
    postMessage([{ author, message: `${action}, ${reason}` }]);
  }
};
