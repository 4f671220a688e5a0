// Bundles a peer's apps, from src/ into dist/. It runs in a copy of the peer's folder.

import { readdirSync } from 'node:fs';
import { parse, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { build } from 'vite';

const apps = readdirSync('src').map((file) => [parse(file).name, resolve('src', file)]);

// The table app is bundled alone, so that its size holds nothing that only the others use.
const table = apps.filter(([name]) => name === 'table');
const rere = apps.filter(([name]) => name !== 'table');
for (const entries of [table, rere]) {
  await build({
    logLevel: 'warn',
    build: {
      target: 'esnext',
      emptyOutDir: false,
      modulePreload: false,
      rolldownOptions: {
        input: Object.fromEntries(entries),
        preserveEntrySignatures: 'strict',
        output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
      },
    },
  }).catch((error) => {
    console.error(stripVTControlCharacters(error.message));
    process.exit(1);
  });
}
