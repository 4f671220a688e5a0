// Counts planlab's right and false verdicts on planted changes, and times them.
//
//   node scripts/planted/verdicts.js [--change 5,2,0] [--runs 7] [--work KIND,...] [--busy]
//                                    [--planlab PATH] [-- FLAG...]
//
// Each change, in percent, gets --runs runs, which take the kinds of work in turn. --busy keeps a
// core busy meanwhile. The flags after -- go to `planlab compare`.

import { parseArgs } from "node:util";
import { Worker } from "node:worker_threads";
import { TALLY, findPlanlab, logFinding, planlab, plant, printTable, tally } from "./trials.js";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    change: { type: "string", default: "5,2,0" },
    runs: { type: "string", default: "7" },
    work: { type: "string", default: "arithmetic,dom,layout,garbage,cache,sort,json" },
    busy: { type: "boolean" },
    planlab: { type: "string" },
  },
});
const works = flags.work.split(",");
const program = findPlanlab(flags.planlab);
if (flags.busy) new Worker("for (;;);", { eval: true }).unref();

const lines = flags.change.split(",").map(Number).map((change) => {
  const findings = Array.from({ length: Number(flags.runs) }, (_, run) => {
    const work = works[run % works.length];
    using folder = plant(work, change);
    const finding = planlab(program, folder.path, positionals);
    logFinding(`${work} +${change}%, ${finding.method}`, finding);
    return finding;
  });
  return [`${change}%`, ...tally(findings, change)];
});
printTable([["planted change", ...TALLY], ...lines]);
