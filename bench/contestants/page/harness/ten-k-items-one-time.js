// A long list, with each write going to one item.

import { readQuery } from './query.js';
import { randomStream } from './random.js';
import { finishWhen, settled } from './timing.js';
import { withoutWhitespace, writeAll } from './writes.js';

/**
 * @param {HTMLElement} root
 * @param {import('./apps.js').List} mount
 */
export default async function run(root, mount) {
  const query = readQuery(location.search);
  const app = await mount(root, query.items);
  await settled();

  const random = randomStream(query.seed);
  /** @type {(number | undefined)[]} */
  const items = Array.from({ length: query.items });
  /** @param {number} index */
  const nextItem = (index) => {
    // rere-benchmark spends a number of this stream on deciding to yield.
    if (query.percentRandomAwait >= 100) random();
    const item = query.random ? Math.floor(random() * query.items) : index;
    items[item] = item;
    return item;
  };
  await writeAll(app, query, nextItem, () => {
    const expected = items.map((item) => `[${item}]`).join('');
    finishWhen(() => withoutWhitespace(document.body.textContent).includes(expected));
  });
}
