// Times planlab and tachometer to a verdict, on the same pages at the same throttle.
//
//   node scripts/tachometer/run.js [--runs 10] [--throttle 1] [--work sort,json,layout] [--change 5,0]
//                                  [--planlab PATH]
//
// Each change, in percent, gets --runs runs of each tool, which take the kinds of work in turn.

import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { beside, planlab, startDriver, tachometer } from "./tools.js";

/** @typedef {import("./tools.js").Finding & { tool: string, change: number, seconds: number }} Result */

const { values: flags } = parseArgs({
  options: {
    runs: { type: "string", default: "10" },
    throttle: { type: "string", default: "1" },
    work: { type: "string", default: "sort,json,layout" },
    change: { type: "string", default: "5,0" },
    planlab: { type: "string" },
  },
});
const [runs, throttle] = [flags.runs, flags.throttle].map(Number);
const changes = flags.change.split(",").map(Number);
const works = flags.work.split(",");
if (![runs, throttle].every((number) => number >= 1) || !changes.every((change) => change >= 0)) {
  console.error("--runs and --throttle take a number from 1, and --change numbers from 0");
  process.exit(2);
}

/**
 * @param {string} folder
 * @param {string} work
 * @param {number} change
 */
function writePage(folder, work, change) {
  mkdirSync(folder, { recursive: true });
  copyFileSync(beside("page.js"), join(folder, "page.js"));
  const body = `<body data-work="${work}" data-slowdown="${change / 100}">`;
  writeFileSync(join(folder, "index.html"), `<!doctype html>${body}<script type="module" src="page.js"></script>`);
}

/** @param {number[]} numbers */
function median(numbers) {
  const sorted = [...numbers].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** @param {Result[]} results */
function printTable(results) {
  console.log("| true change | tool | median s | mean s | longest s | median margin | right | no verdict | false |");
  console.log("|---|---|--:|--:|--:|--:|--:|--:|--:|");
  for (const change of changes) {
    for (const tool of ["planlab", "tachometer"]) {
      const own = results.filter((result) => result.tool === tool && result.change === change);
      const seconds = own.map((result) => result.seconds);
      const mean = seconds.reduce((sum, each) => sum + each) / own.length;
      const times = [median(seconds), mean, Math.max(...seconds)].map((time) => time.toFixed(1));
      const margin = `±${median(own.map((result) => result.margin)).toFixed(1)}%`;
      const [right, open] = [change > 0 ? "worse" : "same", "unresolved"].map(
        (verdict) => own.filter((result) => result.verdict === verdict).length,
      );
      console.log(`| ${[`${change}%`, tool, ...times, margin, right, open, own.length - right - open].join(" | ")} |`);
    }
  }
}

// tachometer wants npm's chromedriver to be there. Without its install script it downloads nothing.
if (!existsSync(beside("node_modules/.bin/tach"))) {
  execFileSync("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: beside("."), stdio: [0, 2, 2] });
}
const program = flags.planlab ? resolve(flags.planlab) : beside("../lab");
// The first call of scripts/lab builds, which is no part of the time to a verdict.
execFileSync(program, ["--version"], { stdio: [0, 2, 2] });

const root = mkdtempSync(join(tmpdir(), "planlab-tachometer-"));
const driver = await startDriver(root);
try {
  /** @type {Result[]} */
  const results = [];
  for (let run = 0; run < runs; run++) {
    for (const change of changes) {
      const work = works[run % works.length];
      const trial = { folder: mkdtempSync(join(root, "trial-")), throttle };
      writePage(join(trial.folder, "baseline"), work, 0);
      writePage(join(trial.folder, "candidate"), work, change);
      const tools = Object.entries({
        planlab: () => planlab(trial, program),
        tachometer: () => tachometer(trial, driver.url),
      });
      // The tools take turns to go first, so that a drifting machine favours neither.
      for (const [tool, find] of run % 2 ? tools.reverse() : tools) {
        const began = performance.now();
        const finding = find();
        const seconds = (performance.now() - began) / 1000;
        results.push({ ...finding, tool, change, seconds });
        const page = `${work} (${finding.baseline.toFixed(1)} ms) +${change}%`;
        const found = `${finding.verdict} ±${finding.margin.toFixed(1)}%`;
        console.error(`run ${run + 1}, ${page}, ${tool}: ${found} after ${seconds.toFixed(1)} s`);
      }
    }
  }
  printTable(results);
} finally {
  driver.stop();
  rmSync(root, { recursive: true, force: true, maxRetries: 5 });
}
