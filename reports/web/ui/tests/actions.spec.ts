import { drawn, expect, test } from "./harness";

const bash = (command: string, result: string, isError = false) => ({
  call: { name: "Bash", input: { command }, result, isError },
});

test("counts equal the CLI's, and filters and pages live in the address", async ({ page, demo }) => {
  const summary = (...flags: string[]) => {
    const { tool_calls, failed_tool_calls } = demo.json("actions", ...flags).total;
    return `${tool_calls.toLocaleString("en-US")} calls, ${failed_tool_calls} failed`;
  };
  await demo.open(page, "actions");
  await expect(page.getByText(summary())).toBeVisible();

  await page
    .getByRole("search")
    .getByRole("link", { name: /^command/ })
    .click();
  await page.getByRole("button", { name: "Next" }).click();
  await page.reload();
  await expect(page.getByText(summary("--kind", "command"))).toBeVisible();
  const [first] = demo.json("actions", "--kind", "command", "--offset", "50").rows;
  await expect(page.locator("tbody tr").first()).toContainText(first.target);

  await page.getByRole("searchbox").fill("test");
  await expect(page.getByText(summary("--kind", "command", "--text", "test"))).toBeVisible();
  await page.goBack();
  await expect(page.getByRole("searchbox")).toHaveValue("");
});

test("markup in a call and its output stays text", async ({ page, scratch }) => {
  const markup = `<img src=x onerror="throw 1"><b>bold</b>`;
  scratch.log("s1", bash(`deploy '${markup}'`, `</pre>${markup}`, true));
  await scratch.open(page, "actions");
  await page.locator("tbody button").click();
  await expect(page.locator(".transcript pre").last()).toHaveText(`</pre>${markup}`);
  await expect(page.locator("main img")).toHaveCount(0);
});

test("new calls wait while a row is open", async ({ page, scratch }) => {
  scratch.log("s1", ...Array.from({ length: 50 }, (_, i) => bash(`make step${i}`, `output ${i}`)));
  await scratch.open(page, "actions");
  await page.locator("tbody button").last().click();
  await drawn(page);
  const scrolled = await page.evaluate("scrollY");
  expect(scrolled).toBeGreaterThan(0);

  scratch.log("s1", bash("make more", "fine"));
  scratch.json("status"); // another process stores it
  const waiting = page.getByRole("button", { name: "Show 1 new call" });
  await expect(waiting).toBeVisible();
  await expect(page.getByText("output 0")).toBeVisible();
  expect(await page.evaluate("scrollY")).toBe(scrolled);

  await waiting.click();
  await expect(page.locator("tbody tr").first()).toContainText("make more");
});
