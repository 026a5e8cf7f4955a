import { expect, test } from "./harness";

test("it says that nothing is compressed, and leads to what output costs", async ({ page, demo }) => {
  await demo.open(page, "compression?days=90");
  await expect(page.getByRole("heading", { name: "Nothing has been compressed" })).toBeVisible();

  await page.getByRole("link", { name: "command output" }).click();
  await expect(page.getByRole("navigation", { name: "Breakdown" }).getByText("Command output")).toBeInViewport();
});
