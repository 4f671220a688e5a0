// Checks planlab's default way of timing against a long run by the wall clock, for each kind of work.
//
//   node scripts/planted/agreement.js [--change 10] [--seconds 60] [--work KIND,...] [--planlab PATH]

import { parseArgs } from "node:util";
import { findPlanlab, logFinding, planlab, plant, printTable } from "./trials.js";

const { values: flags } = parseArgs({
  options: {
    change: { type: "string", default: "10" },
    seconds: { type: "string", default: "60" },
    work: { type: "string", default: "arithmetic,dom,layout,garbage,cache,timer,worker,rare" },
    planlab: { type: "string" },
  },
});
const program = findPlanlab(flags.planlab);

/** @param {{ change: number, low: number, high: number }} finding */
const show = ({ change, low, high }) => `${change.toFixed(1)}% (${low.toFixed(1)} to ${high.toFixed(1)})`;

const lines = flags.work.split(",").map((work) => {
  using folder = plant(work, Number(flags.change));
  const usual = planlab(program, folder.path, []);
  logFinding(`${work}, ${usual.method}`, usual);
  // Chrome's throttle would drown the change in noise, but a wait has its share only under it.
  const throttle = usual.method === "duet" ? ["--throttle", "1"] : [];
  // A gate at the first run's figure keeps the second going for as long as the two agree.
  const gate = ["--fail-above", `${Math.max(usual.change, 0)}`, "--budget", flags.seconds];
  const solo = planlab(program, folder.path, ["--solo", ...throttle, ...gate]);
  logFinding(`${work}, alone`, solo);
  const covers = usual.low <= solo.change && solo.change <= usual.high;
  const cells = [usual, solo].flatMap((finding) => [show(finding), finding.seconds.toFixed(0)]);
  return [work, usual.method, ...cells, covers ? "yes" : "no"];
});
printTable([["work", "method", "by default", "s", "long solo run", "s", "covered"], ...lines]);
