// The peers' table rows: those of `RowSource` in bench/, as a test checks. The runner clicks.

import { pick, randomStream } from './random.js';

const ADJECTIVES = [
  'ancient', 'brave', 'calm', 'clever', 'curious', 'dusty', 'eager', 'elegant', 'fragile',
  'gentle', 'hollow', 'icy', 'jolly', 'lively', 'magnificent', 'narrow', 'odd', 'polished',
  'quiet', 'rustic', 'shiny', 'sturdy', 'tiny', 'useful', 'wandering',
];
const COLOURS = [
  'amber', 'black', 'blue', 'crimson', 'green', 'grey', 'indigo', 'olive', 'red', 'teal', 'white',
];
const NOUNS = [
  'anchor', 'barrel', 'bicycle', 'candle', 'drum', 'garden', 'kettle', 'lantern', 'map', 'pencil',
  'sailboat', 'tower', 'window',
];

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
