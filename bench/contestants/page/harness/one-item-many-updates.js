// One value, written many times.

import { readQuery } from './query.js';
import { finishWhen, settled } from './timing.js';
import { outputText, writeAll } from './writes.js';

/**
 * @param {HTMLElement} root
 * @param {import('./apps.js').OneItem} mount
 */
export default async function run(root, mount) {
  const query = readQuery(location.search);
  const app = await mount(root);
  await settled();
  const check = () => outputText().includes(`[${query.updates - 1}]`);
  await writeAll(
    app,
    query,
    (index) => index,
    () => finishWhen(check),
  );
}
