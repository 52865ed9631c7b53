import { expect, test } from "./support/fixtures";

/** By the estimate, ten digits in a row are 6.86 tokens. The smallest window at the table has 128,000. */
const digits = (tokens: number) => "1234567890".repeat(tokens / 6.86);

test("the ring foretells a refusal and a compaction, and the thread shows the boundary", async ({
  app,
  page,
  backend,
}) => {
  await app.openSignedIn({ mode: "auditable" });
  await app.attach({ "figures.csv": digits(64_000) });
  await expect(app.ring).toHaveAccessibleName(/6\d% used. There is room/);
  await app.type(digits(48_000));
  await expect(page.getByText("search and read in parts: figures.csv")).toBeVisible();
  await app.type("1+".repeat(49_999));
  await expect(app.ring).toHaveAccessibleName(/will probably not fit/);
  await app.field.press("Enter");
  await expect(page.getByRole("alert")).toContainText("It would fit");
  await app.ask();
  await app.finished();

  await app.type(digits(48_000));
  await expect(page.getByRole("status").filter({ hasText: "compacted first" })).toBeVisible();
  await backend.cue("hold:summary");
  await app.field.press("Enter");
  await expect(page.locator(".run-wait")).toHaveText("Waiting for compaction…");
  await backend.cue("hold:answer");
  await expect(app.boundary).toContainText("Models no longer get figures.csv.");
  await expect(page.locator(".run + .boundary + .run")).toHaveCount(1);
  await app.button("Stop").click();
  await app.finished();

  await app.button("Summary, by Omega").click();
  await expect(app.boundary.getByRole("listitem").first()).toContainText("Move the queue");
  await app.citation("Redis is said", "Beta Pro, Independent").click();
  await expect(app.cited).toContainText("5,000 jobs");

  await app.attach({ "more.csv": digits(130_000) });
  await app.ask("And by these figures?");
  await expect(page.locator(".run-header").last()).toContainText("read it in parts");
});

test("“Compact now” changes nothing unless it finishes", async ({ app, page, backend }) => {
  await app.openSignedIn();
  for (const question of ["Which queue?", "And with fifty people?"]) {
    await app.ask(question);
    await app.finished();
  }
  await app.ring.click();
  await expect(app.dialog).toContainText("Gamma 3 has the smallest window");
  await expect(app.dialog.getByRole("meter")).toHaveAttribute(
    "aria-valuetext",
    /of 128,000 tokens/,
  );

  await backend.cue("fail:organizer");
  await app.button("Compact now").click();
  await expect(page.getByRole("alert")).toContainText("credit");

  const before = (await backend.cue("hold:summary")).length;
  await app.button("Compact now").click();
  await expect.poll(async () => (await backend.cue("hold:summary")).length).toBeGreaterThan(before);
  await expect(app.button("Compact now")).toBeDisabled();
  await app.dialog.getByRole("button", { name: "Stop compacting" }).click();
  await expect(app.button("Compact now")).toBeEnabled();
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect((await app.saved()).compaction).toBeNull();

  await backend.cue();
  await app.button("Compact now").click();
  await expect(app.boundary).toContainText("a summary of the run above");
  await expect(app.button("Compact now")).toBeDisabled();
});
