import { expect, test } from "vitest";
import { choicesFor } from "./filter-choices";

const counts = (...names: string[]) => names.map((name) => ({ name, chats: 2 }));
const FEW = { tags: [], protocols: counts("debate"), projects: [], waiting: 0 };
const MANY = {
  tags: counts("work", "home", "urgent"),
  protocols: counts("debate", "toy"),
  projects: counts("shop"),
  waiting: 3,
};

test("only the filters that can tell chats apart are offered", () => {
  expect(choicesFor({}, FEW).map(({ label }) => label)).toEqual(["State", "Mode", "Decision"]);
  const offered = choicesFor({}, MANY).map(({ label, options }) => [label, options[0]?.name]);
  expect(offered).toEqual([
    ["State", "Waiting for you (3)"],
    ["Tag", "work (2)"],
    ["Mode", "Regular"],
    ["Protocol", "Debate (2)"],
    ["Project", "shop (2)"],
    ["Decision", "Decided"],
  ]);
});

test("a filter that is on is shown even when no chat has its value any more", () => {
  const choices = choicesFor({ tag: ["gone"], protocol: "toy", project: "old" }, FEW);
  expect(choices.flatMap(({ chosen }) => chosen ?? [])).toEqual(["gone", "toy", "old"]);
});

test("each tag that is on has its own choice, and one more offers the rest", () => {
  const [, first, second, next] = choicesFor({ tag: ["work", "home"], mode: "regular" }, MANY);
  expect(next?.options.map(({ id }) => id)).toEqual(["urgent"]);
  expect(next?.set("urgent")).toEqual({ tag: ["work", "home", "urgent"], mode: "regular" });
  expect(second?.set("urgent").tag).toEqual(["work", "urgent"]);
  expect(first?.set(undefined).tag).toEqual(["home"]);
  expect(choicesFor({ tag: ["work"] }, MANY)[1]?.set(undefined)).toEqual({});
});

test("no more tags are offered than the server takes", () => {
  const choices = choicesFor({ tag: [..."abcdefghij"] }, MANY);
  expect(choices.filter(({ label }) => label.startsWith("Tag"))).toHaveLength(10);
});
