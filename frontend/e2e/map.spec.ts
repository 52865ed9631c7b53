import { expect, test } from "./support/fixtures";
import { FIVE_SEATS } from "./support/models";

test("a claim leads to the map, the map to the passage, and both lead back", async ({
  app,
  page,
}) => {
  const quote = "A job can be enqueued in the same transaction as the data it needs.";
  await app.audit();
  await page.reload();
  await app.showOnMap("Move the queue");

  const sources = app.map.locator("[data-source]");
  const alpha = sources.filter({ hasText: quote });
  await expect(sources).toHaveCount(2);
  await expect(alpha).toBeInViewport();
  await expect(app.node("Gamma 3")).not.toHaveAccessibleName(/Cited/);
  const standingOut = await app.map
    .locator(".map-links-front [data-kind]")
    .evaluateAll((links) => links.map((link) => link.getAttribute("data-kind")));
  expect(standingOut.toSorted()).toEqual(["agree", "agree", "moved"]);

  const toPassage = alpha.getByRole("button", { name: "Go to passage" });
  await toPassage.click();
  await expect(app.cited.first()).toBeInViewport();
  expect((await app.cited.allTextContents()).join("")).toBe(quote);
  await app.button(/^Back to the map/).click();
  await expect(toPassage).toBeFocused();
  await app.button(/^Back to the claim/).click();
  await expect(app.citation("Move the queue", "Show on the map")).toBeFocused();
  await expect(app.claim("Move the queue")).toBeInViewport();

  await test.step("the keyboard finds what changed a seat's mind", async () => {
    await app.button("Show the whole debate").click();
    await expect(sources).toHaveCount(0);
    await app.node("Gamma 3").press("ArrowDown");
    await expect(app.node("Gamma 3", "Critique round 1")).toBeFocused();
    await page.keyboard.press("Enter");
    // Past the node's own link, the details' link to the turn, and onto the passage.
    for (let presses = 0; presses < 3; presses++) await page.keyboard.press("Tab");
    await expect(page.locator(":focus").locator("..")).toContainText("Changed its mind after");
    await page.keyboard.press("Enter");
    await expect(app.cited.first()).toBeFocused();
    expect((await app.cited.allTextContents()).join("")).toBe(quote);
  });

  await test.step("the text says what the picture shows", async () => {
    await app.map.getByRole("radio", { name: "Text" }).check();
    const turns = app.map.getByRole("listitem");
    await expect(turns).toHaveCount(6);
    await expect(turns.filter({ hasText: "Changed its mind" })).toHaveText(
      /Gamma 3.*after a replay.*Changed its mind after . T\d\.\d.*Agrees with.*Challenges/,
    );
  });
});

test("five seats and five rounds fit a phone, and a node leads to its turn", async ({
  app,
  page,
}) => {
  await page.setViewportSize({ width: 375, height: 760 });
  await app.openSignedIn({ mode: "auditable", council: JSON.stringify(FIVE_SEATS), rounds: "5" });
  await app.ask();
  await app.finished();
  await page.reload();
  await app.button(/^Debate map/).click();

  const targets = app.map.locator("[data-node] button");
  await expect(targets).toHaveCount(2 * 30);
  const boxes = await targets.evaluateAll((all) => all.map((each) => each.getBoundingClientRect()));
  for (const { left, right, width, height } of boxes) {
    expect(left).toBeGreaterThanOrEqual(0);
    expect(right).toBeLessThanOrEqual(375);
    expect(Math.min(width, height)).toBeGreaterThanOrEqual(24);
  }

  await app.node("Gamma 3", "Critique round 1").click();
  await expect(app.map.getByText("Changed its mind after")).toBeInViewport({ ratio: 1 });
  const node = await app.node("Gamma 3", "Critique round 1").boundingBox();
  const details = await app.map.locator(".map-details").boundingBox();
  expect(Number(node?.y) + Number(node?.height)).toBeLessThan(Number(details?.y));
  await app.button("Go to turn T29").click();
  await expect(page.getByRole("article", { name: "turn T29" })).toBeFocused();
  await expect(page.getByRole("article", { name: "turn T29" })).toBeInViewport();
});

test("a Regular map has opening sentences and lost turns, and no links", async ({
  app,
  page,
  backend,
}) => {
  await backend.cue("ragged", "fail:gamma");
  await app.debate();
  await app.button("Debate map").click();
  await expect(app.node("Alpha Large")).toContainText("Yes, move the queue to PostgreSQL.");
  await expect(app.node("Alpha Large")).not.toContainText("One database");
  await expect(app.node("Gamma 3")).toContainText("Failed");
  await expect(app.node("Beta Pro", "Critique")).toContainText("Refrained");
  await expect(app.map.locator("[data-kind]")).toHaveCount(0);
  await expect(app.map).toContainText("a stance is never guessed");

  await test.step("a guest sees a call too, or why it was not kept", async () => {
    await app.button("What did it see? Turn T1").click();
    await expect(app.dialog.getByRole("region", { name: "Raw reply" })).toContainText(
      "**Yes, move",
    );
    await app.button("Close").click();

    const json = { code: "TRACE_NOT_KEPT", detail: "Not kept." };
    await page.route("**/calls/*", (route) => route.fulfill({ status: 404, json }));
    await app.button("What the organizer saw").click();
    await expect(app.dialog).toContainText("The messages of this call were not kept.");
    await expect(app.dialog).toContainText("west/organizer");
  });
});
