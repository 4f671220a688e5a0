// Records Ember's answer under each template of core/tests/syntax/cases.txt. See docs/templates.md.
import { readFileSync, writeFileSync } from 'node:fs';
import { emberBlockOrNull } from './ember.mjs';

const file = new URL('../../core/tests/syntax/cases.txt', import.meta.url);
const lines = readFileSync(file, 'utf8')
  .split('\n')
  .filter((line) => !line.startsWith('  '))
  .flatMap((line) => (line.startsWith('"') ? [line, `  ${emberBlockOrNull(JSON.parse(line)) ?? 'refused'}`] : [line]));
writeFileSync(file, lines.join('\n'));
