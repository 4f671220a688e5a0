// A temporary folder in which shell scripts run against stand-in commands.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const checkout = join(import.meta.dirname, "../..");

/** The path of a real program, if this machine has it. */
export function which(name) {
  return spawnSync("sh", ["-c", 'command -v "$0"', name], { encoding: "utf8" }).stdout.trim() || undefined;
}

export class Sandbox {
  root = realpathSync(mkdtempSync(join(tmpdir(), "planlab-scripts-")));

  constructor(context) {
    context.after(() => rmSync(this.root, { recursive: true, force: true }));
  }

  path(name) {
    return join(this.root, name);
  }

  read(name) {
    return existsSync(this.path(name)) ? readFileSync(this.path(name), "utf8") : "";
  }

  write(name, text, mode) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    rmSync(this.path(name), { force: true });
    writeFileSync(this.path(name), text, { mode });
  }

  program(name, body) {
    this.write(name, `#!/bin/sh\n${body}\n`, 0o755);
  }

  /** Puts a command in `bin/` that records each call and then runs `body`. */
  mock(name, body = "") {
    this.program(`bin/${name}`, `echo "$*" >>'${this.path(`${name}.calls`)}'\n${body}`);
  }

  /** The arguments of each call of a mock. */
  calls(name) {
    return this.read(`${name}.calls`).split("\n").filter(Boolean);
  }

  run([program, ...args], env, folder = ".") {
    const { status, stdout, stderr } = spawnSync(program, args, { cwd: this.path(folder), env, encoding: "utf8" });
    return { status, output: stdout + stderr };
  }
}
