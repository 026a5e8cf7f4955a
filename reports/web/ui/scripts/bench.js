// Times each tab, from the start of a page load until nothing is loading and the result is painted.
//
//   node scripts/bench.js HOME [TAB...]
//
// HOME is only read: the store and the token go to a scratch folder.

import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions } from "./chromium.js";
import { run, serve } from "./observer.js";

const targetMs = 500;
const [history, ...chosen] = process.argv.slice(2);
if (!history) throw new Error("name a home folder, such as one made by `observer demo --keep DIR --mb 1000`");

const scratch = mkdtempSync(join(tmpdir(), "observer-bench-"));
const env = { HOME: join(scratch, "home"), TZ: "UTC" };
mkdirSync(env.HOME);
for (const name of readdirSync(history).filter((name) => name !== ".observer")) {
  symlinkSync(resolve(history, name), join(env.HOME, name));
}
run(env, ["scan"]);

const server = await serve(env);
const browser = await chromium.launch(launchOptions());
try {
  const page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
  await page.goto(server.link);
  const tabs = await page.getByRole("navigation", { name: "Tabs" }).getByRole("link").allTextContents();

  // Each visit has a period of its own, so that the server cannot answer from memory.
  let days = 365;
  const results = {};
  for (const tab of chosen.length ? chosen : tabs.map((title) => title.toLowerCase())) {
    const times = [];
    for (let round = 0; round < 5; round++) {
      await page.goto("about:blank");
      await page.goto(`${new URL(server.link).origin}/#/${tab}?days=${days++}`, { waitUntil: "commit" });
      times.push(Math.round(await page.evaluate(untilDrawn)));
    }
    const [best, , median, , worst] = times.sort((a, b) => a - b);
    results[tab] = { best, median, worst, [`within ${targetMs} ms`]: median <= targetMs };
  }
  console.table(results);
} finally {
  await browser.close();
  await server.stop();
  rmSync(scratch, { recursive: true });
}

async function untilDrawn() {
  const frame = () => new Promise(requestAnimationFrame);
  while (!document.querySelector("main") || document.querySelector("[aria-busy=true]")) await frame();
  await frame();
  return performance.now();
}
