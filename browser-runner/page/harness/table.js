// The table app's data. The runner does the clicking.

import { pick, randomStream } from './random.js';

const ADJECTIVES = (
  'tall short wide narrow quiet noisy gentle rough bright dull heavy light ancient modern ' +
  'curious careful eager lazy brave timid odd familiar magnificent ordinary spotless'
).split(' ');
const COLOURS = 'red amber yellow green teal blue violet pink brown grey black'.split(' ');
const NOUNS =
  'lamp bridge kettle wagon pencil garden ladder cup window biscuit anchor trumpet umbrella'.split(' ');

/**
 * @param {HTMLElement} root
 * @param {import('./apps.js').Table} mount
 */
export default function run(root, mount) {
  const random = randomStream(1);
  let nextId = 1;
  return mount(root, (count, create) => {
    const rows = [];
    while (rows.length < count) {
      const label = `${pick(ADJECTIVES, random)} ${pick(COLOURS, random)} ${pick(NOUNS, random)}`;
      rows.push(create(nextId++, label));
    }
    return rows;
  });
}
