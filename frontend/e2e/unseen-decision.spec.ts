import { bearer } from "./support/app";
import { expect, test } from "./support/fixtures";

test("an open form shows a decision from elsewhere before it can supersede it", async ({
  app,
  page,
  token,
}) => {
  const mine = "No: the lamps are automatic.";
  const words = page.getByLabel("Your decision, in your own words");
  const warning = page.getByRole("alert").filter({ hasText: "Another decision was recorded" });
  const record = app.button("Record decision");
  await app.openSignedIn();
  await app.debate();
  const run = (await app.saved()).runs[0];
  const recorded = async () => (await app.saved()).decisions.map(({ text }) => text);
  const decideElsewhere = (text: string) =>
    page.request.post(`/api/v1/runs/${run?.id}/decisions`, {
      headers: bearer(token),
      data: { outcome: "accept", text, result_sha256: run?.result_sha256 },
    });

  // The page knows nothing of it, so the server refuses.
  await app.draftDecision("Reject", mine);
  await decideElsewhere("Yes, from <b>January</b>.");
  await record.click();
  await expect(warning).toContainText("Accepted Yes, from <b>January</b>.");
  await expect(words).toHaveValue(mine);
  await expect(record).toBeDisabled();
  expect(await recorded()).toEqual(["Yes, from <b>January</b>."]);
  await app.button("I have read it").click();
  await expect(words).toBeFocused();
  await expect(record).toBeEnabled();

  // The page has fetched this one, which is not the same as the person having read it.
  await decideElsewhere("Yes, from March.");
  await page.reload();
  await words.fill(`${mine} Really.`);
  await expect(warning).toContainText("Yes, from March.");
  await expect(record).toBeDisabled();
  await app.button("I have read it").click();
  await record.click();

  await expect(words).toBeHidden();
  expect(await recorded()).toEqual([
    "Yes, from <b>January</b>.",
    "Yes, from March.",
    `${mine} Really.`,
  ]);
});
