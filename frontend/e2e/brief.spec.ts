import { expect, test } from "./support/fixtures";

test("a brief leads with its answer, and keeps rejected items apart", async ({ app, page }) => {
  await page.setViewportSize({ width: 1440, height: 700 });
  await app.audit();
  await expect(app.brief.getByRole("heading", { level: 4 })).toHaveText([
    "Answer",
    "Conditions and risks",
    "Open disagreements",
    "Agreements",
    "Single-seat insights",
    "Open questions",
    "Next steps",
    "Left out of the brief",
  ]);
  await expect(app.brief.getByText("Move the queue")).toBeInViewport({ ratio: 1 });

  await app.button("3 items rejected by the checks").click();
  await expect(page.locator(".rejected li")).toHaveText([
    /73%.*Unsourced figure\. The figure 73% is not/,
    /Kafka.*Cites nothing that was said.*T999/,
    /A benchmark found.*Unsupported, says the checker\. .*not from a benchmark/,
  ]);
  await expect(app.brief).not.toContainText(/Kafka|73%|A benchmark found/);
});

test("a citation shows its quote, leads to the exact passage, and leads back", async ({
  app,
  page,
}) => {
  const quote = "A job can be enqueued in the same transaction as the data it needs.";
  await app.audit();
  await page.reload();
  const citation = app.citation("Move the queue", "Alpha Large");
  await citation.hover();
  await expect(page.getByRole("tooltip")).toContainText(`Alpha Large Independent answers${quote}`);
  await expect(app.turn("Alpha Large")).toHaveCount(0);

  await test.step("after emoji, across emphasis, in a closed round", async () => {
    await citation.click();
    await expect(app.cited.first()).toBeInViewport();
    expect((await app.cited.allTextContents()).join("")).toBe(quote);
    await app.button(/^Back to the claim/).click();
    await expect(citation).toBeFocused();
    await expect(citation).toBeInViewport();
    await expect(app.cited).toHaveCount(0);
  });

  await test.step("inside a table, while another column is expanded", async () => {
    await app.citation("Redis is said", "Beta Pro, Independent").hover();
    await expect(page.getByRole("tooltip")).toContainText(
      "Load: Above 5,000 jobs a second · Better fit: Redis",
    );
    await app.button(/^Expand Gamma/).click();
    await app.citation("Redis is said", "Beta Pro, Independent").click();
    await expect(app.cited.getByRole("cell")).toHaveText(["Above 5,000 jobs a second", "Redis"]);
    await expect(app.cited).toBeInViewport();
  });

  await test.step("through a critique to the passage that it answers", async () => {
    await app.citation("Redis is said", "Critique round 1").click();
    await expect(app.cited).toHaveText(/^That threshold has no source/);
    await page.getByRole("listitem").filter({ has: app.cited }).getByRole("button").click();
    await expect(app.cited).toContainText("Above 5,000");
    await app.button(/^Back to the critique/).click();
    await app.button(/^Back to the claim/).click();
    await expect(app.citation("Redis is said", "Critique round 1")).toBeFocused();
  });
});

test("a passage is found in a turn that was watched as it streamed", async ({ app, backend }) => {
  await backend.cue("slow");
  await app.audit();
  await app.citation("Redis is said", "Beta Pro, Independent").click();
  await expect(app.cited).toHaveText("Above 5,000 jobs a secondRedis");
  await app.citation("Replay a day", "Gamma 3").click();
  await expect(app.cited).toHaveText("Replay a day of real jobs against a copy of the database.");
});

test("a seat has one colour in the composer, its column and its citations", async ({
  app,
  page,
}) => {
  await app.audit();
  const hues = [];
  for (const model of ["Alpha Large", "Beta Pro", "Gamma 3"]) {
    const hue = String(await page.locator(".chip", { hasText: model }).getAttribute("data-hue"));
    await expect(app.turn(model)).toHaveAttribute("data-hue", hue);
    await expect(app.citation("", model)).toHaveAttribute("data-hue", hue);
    hues.push(hue);
  }
  expect(new Set(hues).size).toBe(3);
});

test("a critique is readable points while it streams, and never JSON", async ({
  app,
  page,
  backend,
}) => {
  await backend.cue("hold:answer");
  await app.openSignedIn({ mode: "auditable" });
  await app.ask();
  const everShown = await page.evaluateHandle(() => {
    const texts: string[] = [];
    const record = () => texts.push(document.querySelector('[data-round="1"]')?.textContent ?? "");
    new MutationObserver(record).observe(document, {
      subtree: true,
      childList: true,
      characterData: true,
    });
    return texts;
  });
  await backend.cue("slow", "hold:critique");

  const turn = app.turn("Alpha Large", 1);
  await expect(turn).toContainText("busiest day");
  await expect(turn).toHaveAttribute("data-status", "streaming");
  await expect(turn.getByRole("listitem").first()).toHaveText(
    /Challenges . T\d\.\d+That threshold/,
  );
  await expect(turn.getByRole("button", { name: "Beta Pro, Independent answers" })).toBeVisible();
  const texts = (await everShown.jsonValue()).join("\n");
  expect(texts).toContain("Challenges");
  expect(texts).not.toMatch(/[{}"*]/);
});
