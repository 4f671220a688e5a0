// Fills both corpora from the compiler's test cases, so that the fuzzers start past the easy refusals.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';

const cases = readFileSync(new URL('../../core/tests/syntax/cases.txt', import.meta.url), 'utf8').split('\n');
const seeds = {
  template: cases.filter((line) => line.startsWith('"')).map((line) => JSON.parse(line)),
  wire: cases.filter((line) => line.startsWith('  [')).map((line) => line.trim()),
};
for (const [target, texts] of Object.entries(seeds)) {
  const folder = new URL(`../../core/fuzz/corpus/${target}/`, import.meta.url);
  mkdirSync(folder, { recursive: true });
  texts.forEach((text, index) => writeFileSync(new URL(`case-${index}`, folder), text));
}
