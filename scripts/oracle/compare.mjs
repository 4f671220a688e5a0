// Compiles templates with both Ember and planlab, and reports each one where the bytes differ or
// only one of the two refuses. See docs/templates.md.
import { parseArgs } from 'node:util';
import { emberBlockOrNull } from './ember.mjs';
import { RandomTemplates } from './random-templates.mjs';
import { readTemplates, refuse, runPlanlab } from './templates.mjs';

const SHOWN = 20;

const { values, positionals } = parseArgs({
  options: { random: { type: 'string', default: '0' }, seed: { type: 'string', default: '1' } },
  allowPositionals: true,
});
const [count, seed] = [Number(values.random), Number(values.seed)];
if (!Number.isInteger(count) || !Number.isInteger(seed) || (count <= 0 && positionals.length === 0)) {
  refuse('usage: node compare.mjs [--random COUNT] [--seed NUMBER] [FILE | FOLDER]...');
}

/**
 * Both outcomes, from shortly before they part.
 * @param {string | null} ember
 * @param {string} planlab
 */
function describe(ember, planlab) {
  if (planlab.startsWith('"')) return `  Ember accepts it, but planlab says:\n${JSON.parse(planlab)}`;
  if (ember === null) return '  Ember refuses it, but planlab accepts it';
  const from = Math.max(0, ember.split('').findIndex((unit, index) => unit !== planlab[index]) - 60);
  return `  Ember:   ${ember.slice(from, from + 160)}\n  planlab: ${planlab.slice(from, from + 160)}`;
}

const templates = readTemplates(positionals);
const originals = templates.map(({ source }) => source);
const random = new RandomTemplates(seed);
for (let made = 0; made < count; made++) {
  const source = random.next(originals);
  templates.push({ name: JSON.stringify(source), source });
}

const outcomes = runPlanlab('wire', templates.map(({ source }) => source));
let [identical, refused, different] = [0, 0, 0];
for (const [index, { name, source }] of templates.entries()) {
  const [ember, planlab = ''] = [emberBlockOrNull(source), outcomes[index]];
  if (ember === planlab) identical++;
  else if (ember === null && planlab.startsWith('"')) refused++;
  else if (++different <= SHOWN) console.log(`DIFFERENT ${name}\n${describe(ember, planlab)}`);
}
console.log(`${templates.length} templates: ${identical} identical, ${refused} refused by both, ${different} different`);
process.exitCode = different > 0 ? 1 : 0;
