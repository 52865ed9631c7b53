import { expect, test } from "vitest";
import { groupByDate } from "./date-groups";

test("chats are grouped by the reader's calendar, not by hours gone by", () => {
  const chats = [
    "2026-03-31T00:20", // The server's clock may be ahead.
    "2026-03-31T00:00",
    "2026-03-30T23:59",
    "2026-03-29T23:59",
    "2026-03-24T00:00",
    "2026-03-23T23:59",
    "2026-03-01T00:00",
    "2026-02-28T23:59",
    "2025-02-10T12:00",
  ].map((local) => ({ updated_at: new Date(local).toISOString(), waiting: false }));

  const groups = groupByDate(chats, new Date("2026-03-31T00:10"));
  expect(groups.map(([name, members]) => [name, members.length])).toEqual([
    ["Today", 2],
    ["Yesterday", 1],
    ["Previous 7 days", 2],
    ["Previous 30 days", 2],
    ["February 2026", 1],
    ["February 2025", 1],
  ]);
});

test("chats that wait have a group of their own, however old they are", () => {
  const old = { updated_at: "2025-02-10T12:00:00Z", waiting: true };
  const recent = { updated_at: "2026-03-31T12:00:00Z", waiting: false };
  expect(groupByDate([old, recent], new Date(recent.updated_at))).toEqual([
    ["Waiting for you", [old]],
    ["Today", [recent]],
  ]);
});
