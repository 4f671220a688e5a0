// The GitHub Actions example, whose measuring step is run as the runner would run it.
// The last test needs Chrome, and the debug build of planlab that `cargo test --workspace` leaves.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { Sandbox, checkout, which } from "./sandbox.js";

const BROWSERS = ["google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "chromium"];

const file = join(checkout, "docs/examples/planlab.yml");
const { steps } = parse(readFileSync(file, "utf8")).jobs.compare;

function compare(sandbox, folder) {
  const env = {
    ...process.env,
    PATH: `${sandbox.path("bin")}:${process.env.PATH}`,
    RUNNER_TEMP: sandbox.root,
    GITHUB_STEP_SUMMARY: sandbox.path("summary.md"),
    CHROMEWEBDRIVER: dirname(which("chromedriver") ?? "."),
  };
  return sandbox.run(["bash", "-e", "-c", steps.find((step) => step.id === "compare").run], env, folder);
}

test("actionlint accepts it", { skip: !which("actionlint") && "actionlint is not installed" }, (context) => {
  assert.deepEqual(new Sandbox(context).run(["actionlint", file]), { status: 0, output: "" });
});

for (const [status, message] of [[0, /^$/], [1, /slower/], [2, /Nothing/], [3, /failed/], [4, /undecided/]]) {
  test(`status ${status} of planlab is the job's, and is explained`, (context) => {
    const sandbox = new Sandbox(context);
    const report = status === 2 ? "" : "The verdict.\n";
    if (report) sandbox.write("planlab-report/report.md", report);
    sandbox.mock("planlab", `exit ${status}`);
    const result = compare(sandbox);
    assert.equal(result.status, status);
    assert.match(result.output, message);
    assert.equal(sandbox.read("summary.md"), report);
  });
}

test("it fails a slow pull request of an ordinary app, against the base as it is now", (context) => {
  const sandbox = new Sandbox(context);
  const git = (...args) => {
    const env = { PATH: process.env.PATH, HOME: sandbox.root };
    const { status, output } = sandbox.run(["git", "-c", "user.name=test", "-c", "user.email=test@invalid", ...args], env, "origin");
    assert.equal(status, 0, output);
    return output.trim();
  };
  const commit = (name, text) => {
    sandbox.write(`origin/${name}`, text);
    git("add", ".");
    git("commit", "--message", name);
    return git("rev-parse", "HEAD");
  };
  const page = (milliseconds) => `<!doctype html><script>
    const { startTime } = performance.mark(":start");
    while (performance.now() < startTime + ${milliseconds});
    performance.mark(":done");
  </script>`;

  sandbox.write("origin/package.json", JSON.stringify({ scripts: { build: "mkdir dist && cp index.html dist" } }));
  sandbox.write("origin/package-lock.json", JSON.stringify({ lockfileVersion: 3, packages: { "": {} } }));
  sandbox.write("origin/.npmrc", "offline=true\naudit=false\nupdate-notifier=false\n");
  git("init", "--initial-branch", "main");
  commit("index.html", page(20));
  git("switch", "--create", "change");
  commit("index.html", page(200));
  git("switch", "main");
  const base = commit("README.md", "The base has moved on.");
  git("merge", "--no-edit", "change");
  const depth = steps.find((step) => step.uses?.startsWith("actions/checkout@")).with["fetch-depth"];
  git("clone", `--depth=${depth}`, `file://${sandbox.path("origin")}`, sandbox.path("workspace"));

  // As on the runner, the `chromium` on PATH is of no use.
  sandbox.mock("chromium", "echo No usable sandbox! >&2; exit 1");
  sandbox.mock("google-chrome", `exec '${BROWSERS.map(which).find(Boolean)}' "$@"`);
  sandbox.mock("planlab", `exec '${resolve(checkout, process.env.CARGO_TARGET_DIR ?? "target", "debug/planlab")}' "$@"`);
  const { status, output } = compare(sandbox, "workspace");

  assert.equal(status, 1, output);
  const { rows } = JSON.parse(sandbox.read("planlab-report/summary.json"));
  assert.deepEqual(rows.map((row) => [row.workload, row.verdict]), [["page", "worse"]]);
  const { targets } = JSON.parse(sandbox.read("planlab-report/run.json"));
  assert.deepEqual(targets.map((target) => target.version), [base, git("rev-parse", "HEAD")]);
  assert.equal(sandbox.read("summary.md"), sandbox.read("planlab-report/report.md"));
});
