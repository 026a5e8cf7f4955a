import { join } from "node:path";
import { run } from "../scripts/observer.js";
import { expect, Observer, region, test } from "./harness";

test("another machine's work can be grouped and filtered", async ({ page, scratch }) => {
  const shared = join(scratch.folder, "shared");
  scratch.log("mine", {});
  scratch.append(".observer/config.toml", `[team]\nuser = "ada"\nmachine = "laptop"\nfollow = ['${shared}']\n`);
  const other = new Observer();
  other.log("theirs", {}, {});
  run({ ...other.env, OBSERVER_TEAM_USER: "bo" }, ["export", "parquet", "--out", shared]);
  await other.remove();

  await scratch.open(page, "cost");
  const total = region(page, "Models").locator("tfoot .money");
  await expect(total).toHaveText("$1.35");
  await expect(region(page, "Whose work").locator("tbody tr")).toHaveText([/bo.*\$0\.90/, /ada.*\$0\.45/]);
  await expect(page.getByLabel("Account", { exact: true })).toHaveCount(0);

  await page.getByLabel("Machine", { exact: true }).selectOption("laptop");
  await expect(total).toHaveText("$0.45");
  await page.getByRole("link", { name: "Clear" }).click();
  await expect(total).toHaveText("$1.35");
});
