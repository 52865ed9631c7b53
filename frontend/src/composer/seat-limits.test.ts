import { expect, test } from "vitest";
import type { Attachment } from "../api/types";
import { aModel } from "../testing/builders";
import { cannotSeePages } from "./seat-limits";

const sighted = { ...aModel("a"), images: true };
const blind = { ...aModel("b"), name: "Beta", images: false };
const scan = { name: "scan.pdf", pictures: ["page 1"] } as Attachment;
const typed = { ...scan, name: "typed.pdf", pictures: [] };

test("the seats that cannot see a file's pages are named, with that file", () => {
  expect(cannotSeePages([sighted, blind], [typed, scan])).toMatch(/^Beta cannot .* of scan.pdf,/);
  expect(cannotSeePages([blind, blind], [scan])).toMatch(/^None of these seats/);
  expect(cannotSeePages([sighted], [scan])).toBeUndefined();
  expect(cannotSeePages([blind], [typed])).toBeUndefined();
});
