import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import serverExclusions from "../../../server/roundtable/projects/exclusions.py?raw";
import serverLimits from "../../../server/roundtable/projects/limits.py?raw";
import { NAMES, PATTERNS } from "./exclusions";
import { type Folder, pickedFolder } from "./folders";
import * as limits from "./limits";
import { pack } from "./packing";

function folderOf(files: Record<string, BlobPart>): Folder {
  return pickedFolder(
    Object.entries(files).map(([path, content]) =>
      Object.assign(new File([content], path), { webkitRelativePath: `shop/${path}` }),
    ),
  );
}

async function packed(folder: Folder) {
  const zip = await pack(folder, { onPacked() {}, signal: new AbortController().signal });
  const { ".roundtable-snapshot.json": manifest = new Uint8Array(), ...files } = unzipSync(
    new Uint8Array(await zip.arrayBuffer()),
  );
  const sent = Object.keys(files).map((path) => path.replace("project/", ""));
  return { sent: sent.sort(), leftOut: JSON.parse(strFromU8(manifest)).left_out };
}

const utf16 = (text: string) =>
  new Uint8Array([0xff, 0xfe, ...[...text].flatMap((each) => [each.charCodeAt(0), 0])]);

test("what is private or of no use stays here, and the manifest says why", async () => {
  const folder = folderOf({
    ".DS_Store": "\0",
    ".claude/settings.json": "{}",
    ".env.example": "KEY=",
    ".git/config": "",
    "...": "dots",
    "big.json": "1".repeat(limits.MAX_FILE_BYTES + 1),
    "deploy/.ENV.local": "KEY=1",
    "logo.png": "PNG\0",
    "notes.txt": utf16("Text"),
  });
  expect(await packed(folder)).toEqual({
    sent: ["...", ".env.example", "notes.txt"],
    leftOut: {
      ".claude/": "agent_settings",
      ".git/": "version_control",
      "big.json": "too_large",
      "deploy/.ENV.local": "secret",
      "logo.png": "binary",
    },
  });
});

test.each([
  ["a clean file", "*.log\nbuild/\n/top\n"],
  ["one from Notepad", "\uFEFF*.log\r\nbuild/\r\n/top\r\n"],
  ["one from PowerShell", utf16("*.log\r\nbuild/\r\n/top\r\n")],
])(".gitignore is read as git reads it, from %s", async (_, rules) => {
  const kept = ["A.LOG", "app/build/kept", "app/keep.log", "app/top"];
  const ignored = ["a.log", "app/build/b.log", "app/other.log", "top"];
  const { sent, leftOut } = await packed(
    folderOf({
      ...Object.fromEntries([...kept, ...ignored, "build/out"].map((path) => [path, "x"])),
      ".gitignore": rules,
      "app/.gitignore": "!keep.log\n!build/",
    }),
  );
  expect(sent.filter((path) => !path.endsWith(".gitignore"))).toEqual(kept);
  expect(Object.keys(leftOut).sort()).toEqual([...ignored, "build/"].sort());
});

test("what is left out by its path is never opened, and what cannot be opened is named", async () => {
  const opened: string[] = [];
  const refuse = (name: string) => async () => {
    opened.push(name);
    throw new Error("No permission");
  };
  const list = async () => [
    ...(await folderOf({ ".gitignore": "node_modules" }).list()),
    ...["node_modules", ".git", "locked"].map((name) => ({ name, list: refuse(name) })),
    { name: "id_rsa", open: refuse("id_rsa") },
  ];
  expect((await packed({ name: "shop", list })).leftOut["locked/"]).toBe("unreadable");
  expect(opened).toEqual(["locked"]);
});

test.each([
  [{}, "This folder has no files."],
  [{ ".env": "" }, "It has 1 item left out (secret)."],
  [{ ".gitignore": "\0", "a.py": "" }, "“.gitignore” cannot be read as text."],
])("the folder %j is refused with its cause", async (files, message) => {
  await expect(packed(folderOf(files))).rejects.toThrow(message);
});

test("no file is lost between the batches in which they are read", async () => {
  const paths = Array.from({ length: 130 }, (_, at) => `${at % 3}/${at}`).sort();
  const { sent } = await packed(folderOf(Object.fromEntries(paths.map((path) => [path, "x"]))));
  expect(sent).toEqual(paths);
});

test("a folder that holds itself ends at the greatest depth", async () => {
  const loop: Folder = {
    name: "a",
    list: async () => [loop, ...(await folderOf({ b: "" }).list())],
  };
  expect(Object.values((await packed(loop)).leftOut)).toEqual(["too_deep", "too_deep"]);
});

test("the names that are left out are the server's", () => {
  const squeeze = (text: string) => text.replace(/\s/g, "");
  const server = squeeze(serverExclusions);
  for (const [name, pattern] of Object.entries(PATTERNS)) {
    expect(server).toContain(`_${name}=re.compile(r"""${squeeze(pattern)}"""`);
  }
  for (const [name, names] of Object.entries(NAMES)) {
    const listed = server.match(new RegExp(`_${name}=[({](.*?),?[)}]`))?.[1];
    expect(JSON.parse(`[${listed}]`)).toEqual(names);
  }
});

test.each(Object.entries(limits))("%s is the server's limit", (name, value) => {
  const [, figure = "", inMb] = serverLimits.match(`\n${name} = ([\\d_]+)( \\* MB)?`) ?? [];
  expect(Number(figure.replaceAll("_", "")) * (inMb ? limits.MB : 1)).toBe(value);
});
