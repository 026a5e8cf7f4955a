import { chmodSync } from "node:fs";
import { join } from "node:path";
import { serve } from "../scripts/observer.js";
import { expect, region, test } from "./harness";

const view = "live?id=term01";

// The harness also fails this on any breach of the content security policy.
test("the terminal resumes a session, in colour", async ({ page, scratch }) => {
  scratch.log("term01", { cwd: scratch.home });
  const client = String.raw`printf '\033[38;2;1;200;3m%s\033[0m\n' "$*"; read -r line; echo "got $line"`;
  scratch.append("bin/claude", `#!/bin/sh\n${client}\n`);
  chmodSync(join(scratch.home, "bin/claude"), 0o700);
  const server = await serve({ ...scratch.env, PATH: join(scratch.home, "bin") }, "dashboard", "--terminal");
  try {
    await page.goto(`${server.link}#/${view}`);
    await page.getByRole("link", { name: "terminal", exact: true }).click();
    const card = region(page, "Terminal");
    await expect(card).toContainText(`claude --resume term01 in ${scratch.home}`);
    await card.getByRole("button", { name: "Resume this session" }).click();
    const rows = card.locator(".xterm-rows");
    await expect(rows.getByText("--resume term01")).toHaveCSS("color", "rgb(1, 200, 3)");
    await expect(rows).toHaveCSS("font-size", "13px");
    await page.keyboard.type("héllo\n");
    await expect(rows).toContainText("got héllo");
    await expect(card.getByRole("status")).toHaveText("claude ended (exit status 0)");
  } finally {
    await server.stop();
  }
});
