import { expectNoViolation } from "./support/axe";
import { expect, test } from "./support/fixtures";
import { TOURS } from "./support/states";

for (const [title, tour] of Object.entries(TOURS)) {
  test(`axe finds nothing in ${title}`, ({ app, page, backend, wire, sites, expectedErrors }) =>
    tour({
      app,
      page,
      backend,
      wire,
      sites,
      expectedErrors,
      look: (state) => expectNoViolation(page, state),
    }));
}

test("axe finds nothing on a phone", async ({ app, page }) => {
  await page.setViewportSize({ width: 375, height: 760 });
  await app.audit();
  await app.showOnMap("Move the queue");
  await expectNoViolation(page, "tabs and the map");
  await app.button("Your chats").click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await expectNoViolation(page, "drawer");
  await app
    .button(/^Options for/)
    .first()
    .click();
  await expect(app.button("Rename")).toBeVisible();
  await expectNoViolation(page, "drawer's menu");
});

test("the keyboard alone goes from a question to a cited passage and back", async ({
  app,
  page,
}) => {
  const { keyboard } = page;
  async function tabTo(name: RegExp, key = "Tab") {
    const target = app.button(name).and(page.locator(":focus"));
    for (let presses = 0; presses < 60 && (await target.count()) === 0; presses++) {
      await keyboard.press(key);
    }
    await expect(target).toHaveCSS("outline-style", "solid");
  }

  await app.openSignedIn();
  await expect(app.field).toBeFocused();
  await keyboard.press("Shift+Tab");
  await keyboard.press("ArrowRight");
  await expect(page.getByRole("tab", { name: "Auditable", selected: true })).toBeFocused();

  await tabTo(/^Change the council/);
  await keyboard.press("Enter");
  await expect(page.getByRole("combobox")).toBeFocused();
  await keyboard.type("delta");
  await expect(page.getByRole("option")).toHaveCount(1);
  await keyboard.press("Enter");
  await keyboard.press("Escape");
  await expect(app.button(/^Change the council.*Delta Mini/)).toBeFocused();

  await keyboard.press("Shift+Tab");
  await keyboard.type("Which queue?");
  await keyboard.press("Enter");
  await expect(app.brief).toContainText("Move the queue");

  await tabTo(/Alpha Large, Independent answers/, "Shift+Tab");
  const citation = await page.locator(":focus").elementHandle();
  await expect(page.locator(":focus")).toHaveAccessibleDescription(/SKIP LOCKED/);
  await keyboard.press("Enter");
  await expect(app.cited).toBeFocused();
  await expect(app.cited).toBeInViewport();
  await keyboard.press("Escape");
  await expect(app.cited).toHaveCount(0);
  expect(await citation?.evaluate((button) => button === document.activeElement)).toBe(true);
});

test("at 375 px, seats are tabs, a citation opens its tab, and nothing overflows", async ({
  app,
  page,
}) => {
  await page.setViewportSize({ width: 375, height: 760 });
  await app.audit();
  const round = page.locator('[data-round="0"]');
  await expect(round.getByRole("tab")).toHaveCount(3);
  await round.getByRole("tab", { name: "Alpha" }).click();
  await expect(round.getByRole("article")).toHaveAccessibleName(/Alpha/);

  await app.citation("Redis is said", "Beta Pro, Independent").click();
  await expect(round.getByRole("tab", { selected: true })).toContainText("Beta");
  await expect(app.cited).toBeInViewport();
  await expect(app.button("Send")).toBeInViewport({ ratio: 1 });
  for (const selector of ["html", ".thread-scroller", ".composer-options"]) {
    const overflow = await page
      .locator(selector)
      .evaluate((box) => box.scrollWidth - box.clientWidth);
    expect(overflow, selector).toBe(0);
  }
});

test("the theme follows the system until one is chosen", async ({ app, page }) => {
  const [light, dark] = ["rgb(249, 248, 245)", "rgb(22, 22, 24)"];
  await app.open();
  await expect(page.locator("body")).toHaveCSS("background-color", light);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(page.locator("body")).toHaveCSS("background-color", dark);
  await app.button("Theme").click();
  await page.getByRole("radio", { name: "Light" }).check();
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", light);
});
