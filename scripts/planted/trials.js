// What the benchmarks share: pages with a known change, and one run of planlab on them.

import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

/**
 * Changes and margins are in percent.
 * @typedef {object} Finding
 * @property {string} verdict
 * @property {number} change
 * @property {number} margin Half the width of the interval.
 * @property {number} seconds From the tool's start to its end.
 */

/** @param {string} path */
export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/**
 * A temporary folder with the pages `baseline/` and `candidate/`.
 * @param {string} work A kind of work in `page.js`.
 * @param {number} change
 */
export function plant(work, change) {
  const folder = mkdtempDisposableSync(join(tmpdir(), "planlab-planted-"));
  for (const [name, percent] of Object.entries({ baseline: 0, candidate: change })) {
    const body = `<body data-work="${work}" data-change="${percent / 100}">`;
    mkdirSync(join(folder.path, name));
    copyFileSync(join(import.meta.dirname, "page.js"), join(folder.path, name, "page.js"));
    writeFileSync(join(folder.path, name, "index.html"), `<!doctype html>${body}<script type="module" src="page.js"></script>`);
  }
  return folder;
}

/**
 * The program to time, which by default is this checkout's, freshly built.
 * @param {string | undefined} given
 */
export function findPlanlab(given) {
  if (given) return resolve(given);
  const root = join(import.meta.dirname, "../..");
  execFileSync(join(root, "scripts/lab"), ["--version"], { stdio: [0, 2, 2] });
  return resolve(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "release/planlab");
}

/**
 * @param {string} program
 * @param {string} folder
 * @param {string[]} flags
 * @returns {Finding & { low: number, high: number, method: string }}
 */
export function planlab(program, folder, flags) {
  const began = performance.now();
  const words = ["compare", "./baseline", "./candidate", "--out", "report", ...flags];
  const { status, stderr, error } = spawnSync(program, words, { cwd: folder, encoding: "utf8" });
  const seconds = (performance.now() - began) / 1000;
  // 1 and 4 are a gate's answers.
  if (status !== 0 && status !== 1 && status !== 4) throw error ?? new Error(stderr);
  const [row] = readJson(join(folder, "report/summary.json")).rows;
  const [change, low, high] = [row.ratio, row.low, row.high].map((ratio) => ((ratio ?? NaN) - 1) * 100);
  return { verdict: row.verdict, method: row.method, change, low, high, margin: (high - low) / 2, seconds };
}

/** @param {number[]} numbers */
export function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** @param {(string | number)[][]} lines The first is the header. */
export function printTable([header, ...lines]) {
  for (const cells of [header, header.map(() => "---"), ...lines]) console.log(`| ${cells.join(" | ")} |`);
}

export const TALLY = ["runs", "right", "no verdict", "false", "median s", "longest s", "median margin"];

/**
 * The cells under `TALLY`.
 * @param {Finding[]} findings
 * @param {number} planted
 */
export function tally(findings, planted) {
  /** @param {string[]} verdicts */
  const count = (...verdicts) => findings.filter(({ verdict }) => verdicts.includes(verdict)).length;
  const [right, open] = [count(planted > 0 ? "worse" : "same"), count("unresolved")];
  const seconds = findings.map((finding) => finding.seconds);
  const times = [median(seconds), Math.max(...seconds)].map((time) => time.toFixed(1));
  const margin = `±${median(findings.map((finding) => finding.margin)).toFixed(1)}%`;
  return [findings.length, right, open, findings.length - right - open, ...times, margin];
}

/**
 * @param {string} label
 * @param {Finding} finding
 */
export function logFinding(label, { verdict, change, margin, seconds }) {
  console.error(`${label}: ${verdict}, ${change.toFixed(1)}% ±${margin.toFixed(1)}, after ${seconds.toFixed(1)} s`);
}
