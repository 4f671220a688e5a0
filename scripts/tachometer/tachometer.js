// Runs tachometer with its own defaults on two folders, and reads its verdict.

import { execFileSync, spawn } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readJson } from "../planted/trials.js";

const TACH = join(import.meta.dirname, "node_modules/.bin/tach");

/** tachometer wants npm's chromedriver to be there. Without its install script it downloads nothing. */
export function install() {
  if (existsSync(TACH)) return;
  execFileSync("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: import.meta.dirname, stdio: [0, 2, 2] });
}

/**
 * @param {string} folder It holds the pages `baseline/` and `candidate/`.
 * @param {number} throttle
 * @param {string} remoteUrl
 * @returns {import("../planted/trials.js").Finding}
 */
export function tachometer(folder, throttle, remoteUrl) {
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
  const began = performance.now();
  execFileSync(TACH, flags, { cwd: folder, stdio: "pipe", maxBuffer: Infinity });
  const seconds = (performance.now() - began) / 1000;

  const [, candidate] = readJson(join(folder, "result.json")).benchmarks;
  const { low, high } = candidate.differences[0].percentChange;
  return {
    verdict: low > 0 ? "worse" : high < 0 ? "better" : "unresolved",
    change: (low + high) / 2,
    margin: (high - low) / 2,
    seconds,
  };
}

/**
 * Starts the system's chromedriver on loopback, for tachometer.
 * @param {string} folder For the browser's files.
 * @returns {Promise<{ url: string } & Disposable>}
 */
export function startDriver(folder) {
  const env = { ...process.env, TMPDIR: folder };
  const driver = spawn("chromedriver", ["--port=0"], { env, stdio: ["ignore", "pipe", "ignore"] });
  return new Promise((resolve, reject) => {
    let output = "";
    driver.on("error", reject).on("exit", () => reject(new Error(`chromedriver did not start: ${output}`)));
    driver.stdout.on("data", (chunk) => {
      const port = /started successfully on port (\d+)\./.exec((output += chunk))?.[1];
      if (port) resolve({ url: `http://127.0.0.1:${port}`, [Symbol.dispose]: () => driver.kill() });
    });
  });
}
