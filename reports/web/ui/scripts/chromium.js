import { spawnSync } from "node:child_process";
import { chromium } from "@playwright/test";

const candidates = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  chromium.executablePath(),
];

// A bare container lacks a browser's libraries too, which only root can add. Others get Playwright's download.
const installers =
  process.getuid?.() === 0
    ? ["apt-get update && apt-get install -y chromium", "npx playwright install --with-deps --no-shell chromium"]
    : ["npx playwright install --no-shell chromium"];

/** The path of a browser that starts. Ubuntu's chromium-browser can be a stub that only asks for a snap. */
function find() {
  for (const name of candidates) {
    const { status, stdout } = spawnSync("sh", ["-c", '"$0" --version >/dev/null && command -v "$0"', name]);
    if (status === 0) return String(stdout).trim();
  }
}

function install() {
  for (const command of installers) {
    spawnSync(command, { shell: true, stdio: "inherit", cwd: new URL("..", import.meta.url) });
    const path = find();
    if (path) return path;
  }
  throw new Error("No Chromium was found, and none could be installed. Install one, or set CHROMIUM to its path.");
}

/** Options that launch $CHROMIUM, or else a Chromium that is found or installed. */
export function launchOptions() {
  process.env.CHROMIUM ||= find() ?? install(); // so that Playwright's workers need not look again
  return { executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] };
}
