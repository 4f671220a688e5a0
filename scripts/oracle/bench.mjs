// Times source to plan in planlab against Ember's `precompile`, on the same templates. See docs/templates.md.
import { cpus } from 'node:os';
import { precompile } from 'ember-source/ember-template-compiler/index.js';
import { emberBlockOrNull } from './ember.mjs';
import { readTemplates, refuse, runPlanlab } from './templates.mjs';

const WARM_UP_PASSES = 3;
const PASSES = 5;
const REQUIRED_SPEED_UP = 20;

const paths = process.argv.slice(2);
if (paths.length === 0) refuse('usage: node bench.mjs FILE | FOLDER...');

const all = readTemplates(paths).map((template) => ({ ...template, block: emberBlockOrNull(template.source) }));
const templates = all.filter(({ block }) => block !== null);
if (templates.length === 0) refuse('Ember refuses every one of these templates');
const sources = templates.map(({ source }) => source);

const blocks = runPlanlab('wire', sources);
const wrong = templates.find(({ block }, index) => block !== blocks[index]);
if (wrong) refuse(`${wrong.name}: the two compilers disagree, so there is nothing to time; run compare.mjs on it`);

/** Milliseconds for each pass over all the templates. */
const timeEmber = () =>
  Array.from({ length: WARM_UP_PASSES + PASSES }, () => {
    const start = performance.now();
    for (const source of sources) precompile(source, { isProduction: true });
    return performance.now() - start;
  }).slice(WARM_UP_PASSES);
const timePlanlab = () => runPlanlab('time', sources, WARM_UP_PASSES + PASSES).map(Number).slice(WARM_UP_PASSES);

// Mirrored, so that a machine that drifts favours neither side.
const planlab = timePlanlab();
const ember = [...timeEmber(), ...timeEmber()];
planlab.push(...timePlanlab());

/** @param {number[]} times */
function summary(times) {
  const sorted = times.toSorted((a, b) => a - b);
  const middle = sorted.length / 2;
  return { median: (sorted[middle - 1] + sorted[middle]) / 2, fastest: sorted[0], slowest: sorted[sorted.length - 1] };
}

const bytes = sources.reduce((sum, source) => sum + Buffer.byteLength(source), 0);
console.log(`${sources.length} templates, ${bytes} bytes (${all.length - sources.length} more that Ember refuses)`);
console.log(`${cpus()[0]?.model}, Node ${process.version}; ms a pass, over ${2 * PASSES} warm passes`);
for (const [name, times] of Object.entries({ 'Ember, source to wire format': ember, 'planlab, source to plan': planlab })) {
  const { median, fastest, slowest } = summary(times);
  console.log(`${name.padEnd(30)}${median.toFixed(2).padStart(10)}  (${fastest.toFixed(2)} to ${slowest.toFixed(2)})`);
}
const speedUp = summary(ember).median / summary(planlab).median;
console.log(`planlab is ${speedUp.toFixed(1)} times as fast; at least ${REQUIRED_SPEED_UP} is required`);
process.exitCode = speedUp >= REQUIRED_SPEED_UP ? 0 : 1;
