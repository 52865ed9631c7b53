import { expect, test } from "vitest";
import { formatBytes, formatDuration, formatUsd } from "./format";

test("a paid call never shows as free", () => {
  expect([0, 0.000042, 0.05, 0.0999, 0.3, 12.5].map(formatUsd)).toEqual([
    "$0.00",
    "$0.000042",
    "$0.05",
    "$0.10",
    "$0.30",
    "$12.50",
  ]);
});

test("rounding carries into the larger unit", () => {
  expect([1234, 59_990, 119_700].map(formatDuration)).toEqual(["1.2 s", "1 min 0 s", "2 min 0 s"]);
  expect([270e6, 999.9e6].map(formatBytes)).toEqual(["270 MB", "1.0 GB"]);
});
