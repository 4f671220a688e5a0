// Finds template files, and hands sources to the Rust side (core/examples/templates.rs).
import { spawnSync } from 'node:child_process';
import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** @typedef {{ name: string, source: string }} Template */

/**
 * Ends the script as planlab does on bad usage or input.
 * @param {string} message
 * @returns {never}
 */
export function refuse(message) {
  console.error(message);
  process.exit(2);
}

/**
 * The given files and every `.hbs` file under the given folders, without a byte order mark or CRLF:
 * planlab reads those as a clean file, and Ember does not.
 * @param {string[]} paths
 * @returns {Template[]}
 */
export function readTemplates(paths) {
  const files = paths.flatMap((path) => {
    const stats = statSync(path, { throwIfNoEntry: false }) ?? refuse(`${path}: no such file or folder`);
    if (!stats.isDirectory()) return [path];
    const found = readdirSync(path, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && entry.name.endsWith('.hbs'))
      .map((entry) => join(entry.parentPath, entry.name));
    return found.length > 0 ? found.sort() : refuse(`${path}: no .hbs file in this folder`);
  });
  const read = (/** @type {string} */ name) => new TextDecoder().decode(readFileSync(name));
  return files.map((name) => ({ name, source: read(name).replaceAll('\r\n', '\n') }));
}

/**
 * Builds the example if need be, and returns the lines that it prints.
 * @param {'wire' | 'time'} task
 * @param {string[]} sources
 * @param {number} [passes] how often to time them
 */
export function runPlanlab(task, sources, passes = 1) {
  const run = ['run', '--quiet', '--package', 'planlab-core', '--example', 'templates'];
  const args = task === 'time' ? [...run, '--release', '--', '--time', String(passes)] : run;
  const { status, stdout, error } = spawnSync('cargo', args, {
    cwd: fileURLToPath(new URL('../..', import.meta.url)),
    input: JSON.stringify(sources),
    encoding: 'utf8',
    maxBuffer: Infinity,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  if (status !== 0) refuse(`cargo ${args.join(' ')} failed: ${error?.message ?? 'see above'}`);
  return stdout.split('\n').slice(0, -1);
}
