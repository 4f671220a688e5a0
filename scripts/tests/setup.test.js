// scripts/setup on made-up machines. Nothing but stand-ins and plain file tools is on their PATH.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Sandbox, checkout, which } from "./sandbox.js";

const REAL_TOOLS = "bash chmod cmp cp dirname env grep ln mkdir mktemp mv readlink rm sed true".split(" ");
const MAC_CHROME = "Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
const DEBIAN = "ID=debian\n";
const UBUNTU = "ID=ubuntu\nID_LIKE=debian\n";
const DRIVERS = "https://storage.googleapis.com/chrome-for-testing-public";

/** It has everything but a browser and a driver, and its user is root. With no `release` it is a Mac. */
class Machine extends Sandbox {
  constructor(context, release) {
    super(context);
    for (const file of ["scripts/setup", "scripts/setup-browser.sh", "Cargo.toml", "package.json", "package-lock.json"]) {
      cpSync(join(checkout, file), this.path(`checkout/${file}`));
    }
    mkdirSync(this.path("bin"));
    for (const tool of REAL_TOOLS) symlinkSync(which(tool), this.path(`bin/${tool}`));
    for (const tool of ["cc", "git", "valgrind"]) this.mock(tool);
    this.mock("id", "echo 0");
    this.mock("cargo", "echo cargo 1.100.0");
    this.mock("rustc", "echo /");
    this.mock("node", "echo v26.0.0");
    this.mock("npm", "mkdir -p node_modules");
    // A download holds its own URL, from which the unpacked driver takes its version.
    this.mock(
      "curl",
      `for word; do [ "$last" != --output ] || file=$word; last=$word; done
      if [ "$file" ]; then echo "$last" >"$file"; else echo "\${last##*_}.0.7.9"; fi`,
    );
    this.mock(
      "unzip",
      `sed 's|.*-public/\\([^/]*\\).*|echo ChromeDriver \\1|' "$3" >"$5/chromedriver" && chmod +x "$5/chromedriver"`,
    );
    this.program("packaged-chrome", "echo Google Chrome 156.0.7.1");
    if (release) {
      this.write("etc/os-release", release);
      this.mock("uname", '[ "$1" ] && echo x86_64 || echo Linux');
      this.mock("dpkg", "echo amd64");
      this.mock("apt-get", 'case $* in *.deb) cp "$HOME/packaged-chrome" "$HOME/bin/google-chrome" ;; esac');
    } else {
      this.mock("uname", '[ "$1" ] && echo arm64 || echo Darwin');
      this.mock("brew", `app="$HOME/${MAC_CHROME}"; mkdir -p "\${app%/*}"; cp "$HOME/packaged-chrome" "$app"`);
    }
  }

  env = {
    HOME: this.root,
    PATH: `${this.path(".cargo/bin")}:${this.path("bin")}`,
    PLANLAB_SYSTEM_ROOT: this.root,
  };

  setup(...args) {
    return this.run([this.path("checkout/scripts/setup"), ...args], this.env);
  }

  succeeds(...args) {
    const { status, output } = this.setup(...args);
    assert.equal(status, 0, output);
  }

  refuses(message, ...args) {
    const { status, output } = this.setup(...args);
    assert.match(output, message);
    assert.equal(status, 2);
  }

  packages() {
    return this.calls("apt-get").flatMap((call) => call.split("--no-install-recommends ")[1]?.split(" ") ?? []);
  }

  downloads() {
    return this.calls("curl").map((call) => call.split(" ").at(-1));
  }

  driver() {
    return this.run([which("sh"), "-c", "chromedriver --version"], this.env).output.trim();
  }
}

test("Debian gets its own Chromium and driver", (context) => {
  const machine = new Machine(context, DEBIAN);
  rmSync(machine.path("bin/valgrind"));
  machine.succeeds();
  assert.deepEqual(machine.packages(), ["valgrind", "chromium", "chromium-driver"]);
  assert.deepEqual(machine.downloads(), []);
});

for (const [name, release] of [["Debian", DEBIAN], ["Ubuntu", UBUNTU]]) {
  test(`nothing is installed on ${name} when nothing is missing`, (context) => {
    const machine = new Machine(context, release);
    machine.mock("chromium", "echo Chromium 156.0.7.1");
    machine.mock("chromedriver", "echo ChromeDriver 156.0.7.2");
    machine.succeeds();
    machine.succeeds();
    assert.deepEqual([machine.calls("apt-get"), machine.downloads()], [[], []]);
    assert.equal(machine.calls("npm").length, 1);
  });
}

for (const [name, release, snap] of [
  ["a bare Ubuntu", UBUNTU],
  ["a system that is based on Ubuntu", 'ID=pop\nID_LIKE="ubuntu debian"\n'],
  ["an Ubuntu with stubs that ask for the snap", UBUNTU, "echo requires the chromium snap >&2; exit 1"],
  ["an Ubuntu with the snap", UBUNTU, "echo Chromium 155.0.1.1 snap"],
]) {
  test(`${name} gets Google Chrome and its driver`, (context) => {
    const machine = new Machine(context, release);
    if (snap) for (const program of ["chromium-browser", "chromedriver"]) machine.mock(program, snap);
    machine.succeeds("--lab");
    assert.match(machine.packages().join(" "), /^\S+\/google-chrome-stable_current_amd64\.deb$/);
    assert.equal(machine.downloads().at(-1), `${DRIVERS}/156.0.7.9/linux64/chromedriver-linux64.zip`);
    assert.equal(machine.driver(), "ChromeDriver 156.0.7.9");
  });
}

test("a user who cannot become root is given the commands", (context) => {
  for (const [release, command] of [
    [DEBIAN, /sudo apt-get install -y chromium chromium-driver\n/],
    [UBUNTU, /sudo apt-get install -y \.\/google-chrome-stable_current_amd64\.deb\n/],
  ]) {
    const machine = new Machine(context, release);
    machine.mock("id", "echo 1000");
    machine.mock("sudo", "exit 1");
    machine.refuses(command);
    machine.succeeds("--lab");
    assert.deepEqual([machine.calls("apt-get"), machine.downloads()], [[], []]);
  }
});

test("macOS gets Chrome from Homebrew, and the driver from Google", (context) => {
  const machine = new Machine(context);
  rmSync(machine.path("bin/valgrind"));
  machine.succeeds();
  assert.deepEqual(machine.calls("brew"), ["install --cask google-chrome"]);
  assert.equal(machine.downloads().at(-1), `${DRIVERS}/156.0.7.9/mac-arm64/chromedriver-mac-arm64.zip`);
  assert.equal(machine.driver(), "ChromeDriver 156.0.7.9");
});

test("macOS without Homebrew is told where Chrome is", (context) => {
  const machine = new Machine(context);
  rmSync(machine.path("bin/brew"));
  machine.refuses(/google\.com\/chrome/);
});

test("the driver is downloaded again only when Chrome has a new major version", (context) => {
  const machine = new Machine(context);
  machine.succeeds();
  machine.program(MAC_CHROME, "echo Google Chrome 156.0.8.0");
  machine.succeeds();
  assert.equal(machine.downloads().length, 2);
  machine.program(MAC_CHROME, "echo Google Chrome 157.0.1.0");
  machine.succeeds();
  assert.equal(machine.driver(), "ChromeDriver 157.0.7.9");
});

test("a driver that the user installed is left as it is", (context) => {
  const machine = new Machine(context);
  machine.program(".cargo/bin/chromedriver", "echo ChromeDriver 120.0.0.0");
  machine.refuses(/needs chromedriver 156\. Put \S+chromedriver\/156 first on PATH/);
  assert.equal(machine.driver(), "ChromeDriver 120.0.0.0");
});

test("a failed download is reported, and installs nothing", (context) => {
  const machine = new Machine(context, UBUNTU);
  machine.mock("curl", "echo curl: no connection >&2; exit 6");
  machine.refuses(/no connection/);
  machine.mock("google-chrome", "echo Google Chrome 156.0.7.1");
  machine.refuses(/could not get chromedriver 156/);
  assert.deepEqual([machine.packages(), machine.calls("unzip")], [[], []]);
});

test("Rust must be 1.100 or later, by number", (context) => {
  const machine = new Machine(context, DEBIAN);
  machine.mock("cargo", "echo 'cargo 1.99.1 (abc 2026-10-01)'");
  machine.refuses(/needs Rust 1\.100 or later, and found 1\.99\.1\. .*rustup\.rs/, "--lab");
  machine.mock("rustup");
  machine.refuses(/Run: rustup update stable/);
  rmSync(machine.path("bin/cargo"));
  machine.refuses(/needs Rust 1\.100 or later, and found none/);
  assert.deepEqual(machine.packages(), []);
  machine.mock("cargo", "echo cargo 1.102.0-nightly");
  machine.succeeds();
});

test("the linters need Node.js 26, which no package is installed for", (context) => {
  const machine = new Machine(context, DEBIAN);
  machine.mock("node", "echo v18.20.4");
  machine.refuses(/needs Node\.js 26 or later, and found 18\.20\.4\. .*nodejs\.org/);
  rmSync(machine.path("bin/node"));
  machine.refuses(/needs Node\.js 26 or later, and found none/);
  assert.deepEqual([machine.packages(), machine.calls("npm")], [[], []]);
  machine.succeeds("--lab");
});
