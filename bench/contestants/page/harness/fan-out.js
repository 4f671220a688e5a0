// One value with many consumers, written in bursts.

import { readQuery } from './query.js';
import { finishWhen, settled, yielder } from './timing.js';
import { outputText, withoutWhitespace, writeBurst } from './writes.js';

/**
 * @param {HTMLElement} root
 * @param {import('./apps.js').FanOut} mount
 */
export default async function run(root, mount) {
  const { consumers, updates, burstSize } = readQuery(location.search);
  const app = await mount(root, consumers);
  await settled();

  const nextTask = yielder(true);
  /** @param {number} index */
  const valueAt = (index) => index + 1;
  await nextTask();
  performance.mark(':start');
  for (let written = 0; written < updates; written += burstSize) {
    writeBurst(app, written, Math.min(written + burstSize, updates), valueAt);
    await nextTask();
  }
  const expected = `[${updates}]`.repeat(consumers);
  finishWhen(() => withoutWhitespace(outputText()) === expected);
}
