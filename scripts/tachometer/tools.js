// Runs each tool with its own defaults on two folders, and reads its verdict.

import { execFileSync, spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * @typedef {object} Trial
 * @property {string} folder It holds the pages `baseline/` and `candidate/`.
 * @property {number} throttle
 *
 * @typedef {object} Finding
 * @property {string} verdict
 * @property {number} baseline The baseline's time, in milliseconds.
 * @property {number} margin Half the width of the interval, in percent.
 */

/** @param {string} path */
export const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/**
 * @param {Trial} trial
 * @param {string} program
 * @returns {Finding}
 */
export function planlab({ folder, throttle }, program) {
  const flags = ["--throttle", `${throttle}`, "--out", "report"];
  execFileSync(program, ["compare", "./baseline", "./candidate", ...flags], { cwd: folder, stdio: "pipe" });
  const [row] = readJson(join(folder, "report/summary.json")).rows;
  return { verdict: row.verdict, baseline: row.baseline_value, margin: (row.high - row.low) * 50 };
}

/**
 * @param {Trial} trial
 * @param {string} remoteUrl
 * @returns {Finding}
 */
export function tachometer({ folder, throttle }, remoteUrl) {
  const browser = {
    name: "chrome",
    headless: true,
    remoteUrl,
    addArguments: [
      ...["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
      // planlab turns these off too. Their process would compete with the page for the CPU.
      "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,PreloadTopChromeWebUI",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
    ...(throttle > 1 && { cpuThrottlingRate: throttle }),
  };
  const measurement = { mode: "performance", entryName: "work" };
  const benchmarks = ["baseline", "candidate"].map((name) => ({ name, url: `${name}/index.html`, browser, measurement }));
  writeFileSync(join(folder, "config.json"), JSON.stringify({ benchmarks }));
  const flags = ["--config", "config.json", "--json-file", "result.json"];
  execFileSync(beside("node_modules/.bin/tach"), flags, { cwd: folder, stdio: "pipe", maxBuffer: Infinity });

  const [baseline, candidate] = readJson(join(folder, "result.json")).benchmarks;
  const { low, high } = candidate.differences[0].percentChange;
  return {
    verdict: low > 0 ? "worse" : high < 0 ? "better" : "unresolved",
    baseline: (baseline.mean.low + baseline.mean.high) / 2,
    margin: (high - low) / 2,
  };
}

/**
 * Starts the system's chromedriver on loopback, for tachometer.
 * @param {string} folder For the browser's files.
 * @returns {Promise<{ url: string, stop: () => void }>}
 */
export function startDriver(folder) {
  const env = { ...process.env, TMPDIR: folder };
  const driver = spawn("chromedriver", ["--port=0"], { env, stdio: ["ignore", "pipe", "ignore"] });
  return new Promise((resolve, reject) => {
    let output = "";
    driver.on("error", reject).on("exit", () => reject(new Error(`chromedriver did not start: ${output}`)));
    driver.stdout.on("data", (chunk) => {
      const port = /started successfully on port (\d+)\./.exec((output += chunk))?.[1];
      if (port) resolve({ url: `http://127.0.0.1:${port}`, stop: () => driver.kill() });
    });
  });
}
