import { expect, test } from "./harness";

test("without the token there is no data, and the page says how to get the link", async ({ page, demo }) => {
  const { origin } = new URL(await demo.link());
  await page.goto(origin);
  await expect(page.getByRole("alert")).toContainText("Open the link that observer dashboard");

  for (const path of ["cost", "events", "export.xlsx"]) {
    expect((await page.request.get(`${origin}/api/${path}`)).status(), path).toBe(401);
  }
});

test("the link leaves a cookie that scripts cannot read, and no token in the address", async ({ page, demo }) => {
  await demo.open(page, "compression");
  expect(page.url()).toBe(`${new URL(await demo.link()).origin}/#/compression`);
  expect(await page.context().cookies()).toMatchObject([{ httpOnly: true }]);
});

test("a foreign Host or Origin is refused, even with the token", async ({ request, demo }) => {
  const { origin, searchParams } = new URL(await demo.link());
  const status = async (headers: Record<string, string>) => {
    const Authorization = `Bearer ${searchParams.get("token")}`;
    return (await request.get(`${origin}/api/cost`, { headers: { Authorization, ...headers } })).status();
  };

  expect(await status({})).toBe(200);
  expect(await status({ Host: "elsewhere.example" })).toBe(403);
  expect(await status({ Origin: "http://elsewhere.example" })).toBe(403);
});
