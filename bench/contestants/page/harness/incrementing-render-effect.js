// A chain of renders, each of whose effect writes the next value.

import { readQuery } from './query.js';
import { finishWhen, settled, yielder } from './timing.js';

/**
 * @param {HTMLElement} root
 * @param {import('./apps.js').RenderEffect} mount
 */
export default async function run(root, mount) {
  const { updates, yieldsTask } = readQuery(location.search, 100000);
  const pause = yielder(yieldsTask);
  let value = -1;
  /** @type {Element | null} */
  let output = null;

  const writeNext = () => app.write(++value);
  const effect = () => {
    if (value < 0) return;
    const text = output?.textContent;
    if (text !== String(value)) throw new Error(`the effect of ${value} ran on the text "${text}"`);
    if (value < updates) pause().then(writeNext);
    else finishWhen(() => output?.textContent?.trim() === String(updates));
  };

  const app = await mount(root, effect);
  await settled();
  output = root.querySelector('output');
  performance.mark(':start');
  writeNext();
}
