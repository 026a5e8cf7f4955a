import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "@playwright/test";

const names = ["chromium", "chromium-browser", "google-chrome"];

/** Options that launch $CHROMIUM, else a Chromium on the PATH, else Playwright's own, installed on first use. */
export function launchOptions() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync) ?? chromium.executablePath();
  if (executablePath === chromium.executablePath() && !existsSync(executablePath)) {
    execFileSync("npx", ["playwright", "install", "--no-shell", "chromium"], { stdio: "inherit" });
  }
  return { executablePath, args: ["--disable-gpu", "--disable-quic"] };
}
