// Times planlab and tachometer to a verdict, on the same pages at the same throttle.
//
//   node scripts/tachometer/run.js [--runs 10] [--throttle 1] [--work KIND,...] [--change 5,0]
//                                  [--planlab PATH]
//
// Each change, in percent, gets --runs runs of each tool, which take the kinds of work in turn.

import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { TALLY, findPlanlab, logFinding, planlab, plant, printTable, tally } from "../planted/trials.js";
import { install, startDriver, tachometer } from "./tachometer.js";

/** @import { Finding } from "../planted/trials.js" */

const { values: flags } = parseArgs({
  options: {
    runs: { type: "string", default: "10" },
    throttle: { type: "string", default: "1" },
    work: { type: "string", default: "sort,json,layout,dom,garbage" },
    change: { type: "string", default: "5,0" },
    planlab: { type: "string" },
  },
});
const [runs, throttle] = [flags.runs, flags.throttle].map(Number);
const changes = flags.change.split(",").map(Number);
const works = flags.work.split(",");
if (!(runs >= 1 && throttle >= 1 && changes.every((change) => change >= 0))) {
  console.error("--runs and --throttle take a number from 1, and --change numbers from 0");
  process.exit(2);
}

install();
const program = findPlanlab(flags.planlab);
using scratch = mkdtempDisposableSync(join(tmpdir(), "planlab-tachometer-"));
using driver = await startDriver(scratch.path);

const lines = changes.flatMap((change) => {
  /** @type {{ name: string, find: (folder: string) => Finding, findings: Finding[] }[]} */
  const tools = [
    { name: "planlab", find: (folder) => planlab(program, folder, ["--throttle", `${throttle}`]), findings: [] },
    { name: "tachometer", find: (folder) => tachometer(folder, throttle, driver.url), findings: [] },
  ];
  for (let run = 0; run < runs; run++) {
    const work = works[run % works.length];
    using folder = plant(work, change);
    // The tools take turns to go first, so that a drifting machine favours neither.
    for (const { name, find, findings } of run % 2 ? tools.toReversed() : tools) {
      const finding = find(folder.path);
      logFinding(`${work} +${change}%, ${name}`, finding);
      findings.push(finding);
    }
  }
  return tools.map(({ name, findings }) => [`${change}%`, name, ...tally(findings, change)]);
});
printTable([["planted change", "tool", ...TALLY], ...lines]);
