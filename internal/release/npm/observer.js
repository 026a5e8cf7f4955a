#!/usr/bin/env node
// Runs the binary that npm installed for this platform, and ends as it does.
const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { name, optionalDependencies } = require("./package.json");

const platform = `${process.platform}-${process.arch}`;
const native = `${name}-${platform}`;
const isWindows = process.platform === "win32";

function fail(message) {
  console.error(`observer: ${message}`);
  process.exit(1);
}

function findBinary() {
  if (!(native in optionalDependencies)) {
    const platforms = Object.keys(optionalDependencies).map((other) => other.slice(name.length + 1));
    fail(`there is no package for ${platform}, only for ${platforms.join(", ")}`);
  }
  try {
    return require.resolve(`${native}/bin/observer${isWindows ? ".exe" : ""}`);
  } catch {
    const musl = process.platform === "linux" ? " It needs glibc, so npm leaves it out on Alpine." : "";
    fail(`the package ${native} is missing. Install ${name} again, without --omit=optional.${musl}`);
  }
}

const binary = findBinary();

// On Windows the console tells the child itself, and kill would end it with no clean-up.
const signals = isWindows ? ["SIGINT", "SIGBREAK"] : ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"];
for (const signal of signals) {
  process.on(signal, () => isWindows || child.kill(signal));
}

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot run ${binary}: ${error.code}`));
child.on("exit", (code, signal) => {
  process.exitCode = code ?? 128 + constants.signals[signal];
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
