import { expect, test } from "vitest";
import { aTurn } from "../testing/builders";
import { critiqueOf } from "./critique-draft";

const streaming = (text: string) => aTurn({ id: "T4", round: 1, peer_order: ["B"], text });

test("a streaming critique is read into points and a position", () => {
  const text =
    "- **Challenges T2.3:** No:\n  - a\n- **Agrees with T1.1:** Yes.\n\n**Position:** Wa";
  expect(critiqueOf(streaming(text))).toMatchObject({
    points: [
      { stance: "challenge", target: "T2.3", text: "No:\n- a", passage_id: "T4.1" },
      { stance: "agree", target: "T1.1", text: "Yes.", passage_id: "T4.2" },
    ],
    position: "Wa",
  });
});

test("a position may come without points", () => {
  expect(critiqueOf(streaming("**Position:** Wait."))).toMatchObject({
    points: [],
    position: "Wait.",
  });
});

test("other text is left as Markdown", () => {
  expect(critiqueOf(streaming("- **Doubts T2.3:** No."))).toBeUndefined();
  expect(critiqueOf(aTurn({ round: 1, text: "**Position:** Regular mode." }))).toBeUndefined();
});
