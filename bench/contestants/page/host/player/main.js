// The pages of `Site::shape`, `Site::scenario` and `Site::render`.

import { openShape, Playlist } from '../engine.js';
import { load } from '../load.js';
import { mountView } from '../mount.js';
import { ScenarioView } from './playback.js';

/**
 * @typedef {{variant: string}} Job
 * @typedef {Job & {expectedHtml: string}} TimedJob
 * @typedef {() => Promise<void>} Settled The harness's wait for a quiet page.
 */

const EXCERPT_LENGTH = 60;

/**
 * Sets `:done`, and then `:failed` if the HTML is wrong, so that the check is not timed.
 * @param {Element} root
 * @param {string} expected
 * @param {number} untimedMs Time since `:start` that was not the engine's work.
 */
function finish(root, expected, untimedMs) {
  performance.mark(':done', untimedMs > 0 ? { startTime: performance.now() - untimedMs } : {});
  const html = root.innerHTML;
  if (html === expected) return;
  let at = 0;
  while (html[at] === expected[at]) at++;
  const from = Math.max(0, at - EXCERPT_LENGTH / 2);
  const [found, wanted] = [html, expected].map((text) => text.slice(from, from + EXCERPT_LENGTH));
  const detail = `at character ${at} its HTML is \`${found}\`, and should be \`${wanted}\``;
  performance.mark(':failed', { detail });
}

/**
 * @param {HTMLElement} root
 * @param {TimedJob & {shape: string, size: number, steps: number, clicks: string | null}} job
 * @param {Settled} settled
 */
export async function timeShape(root, job, settled) {
  const { write } = await mountView(root, (program, host) =>
    openShape(program, host, job.variant, job.shape, job.size),
  );
  const target = job.clicks === null ? null : root.querySelector(job.clicks);
  const takeStep = target instanceof HTMLElement ? () => target.click() : write;
  const rendered = Promise.resolve();
  await settled();

  performance.mark(':start');
  for (let step = 0; step < job.steps; step++) {
    takeStep(step);
    // The step has queued its render ahead of this.
    await rendered;
  }
  finish(root, job.expectedHtml, 0);
}

/**
 * @param {HTMLElement} root
 * @param {TimedJob & {updates: boolean}} job
 * @param {Settled} settled
 */
export async function timeScenario(root, job, settled) {
  const { memory, bytes } = await load();
  const view = new ScenarioView(root, memory, new Playlist(bytes), 0, job.variant);
  if (job.updates) view.playback.render();
  await settled();

  performance.mark(':start');
  if (job.updates) while (view.step());
  else view.playback.render();
  finish(root, job.expectedHtml, view.searchMs);
}

/**
 * @param {HTMLElement} _root Unused: as in the oracle, each scenario renders outside the document.
 * @param {Job} job
 */
export async function renderAll(_root, job) {
  const { memory, bytes } = await load();
  const playlist = new Playlist(bytes);
  performance.mark(':start');
  const outcomes = Array.from({ length: playlist.length }, (_, index) => {
    try {
      const root = document.createElement('div');
      const view = new ScenarioView(root, memory, playlist, index, job.variant);
      view.playback.render();
      const frames = [view.frame()];
      while (view.step()) frames.push(view.frame());
      view.playback.free();
      return { frames };
    } catch (error) {
      return { error: error instanceof Error ? error.message : String(error) };
    }
  });
  performance.mark(':done', { detail: JSON.stringify(outcomes) });
}
