import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

type Files = Record<string, string>;

/** A new git repository called `shop`, on the branch `main`. */
export class Repository {
  readonly folder: string;

  constructor(parent: string) {
    this.folder = join(parent, "shop");
    mkdirSync(this.folder, { recursive: true });
    this.git("init", "--initial-branch=main");
  }

  git(...words: string[]): string {
    // A bare environment keeps a developer's own settings of git out of it.
    const env = { PATH: process.env.PATH };
    return execFileSync("git", words, { cwd: this.folder, env, encoding: "utf8" });
  }

  write(files: Files) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, path)), { recursive: true });
      writeFileSync(join(this.folder, path), text);
    }
  }

  commit(files: Files) {
    this.write(files);
    this.git("add", ".");
    this.git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Edit");
  }

  /** The diff that would give it these files. The repository is left as it was. */
  patchFor(files: Files): string {
    this.write(files);
    this.git("add", ".");
    const patch = this.git("diff", "--cached", "--binary");
    this.git("reset", "--hard");
    return patch;
  }

  /** Those that a change has made. */
  branches(): string[] {
    const listed = this.git("branch", "--list", "--format=%(refname:short)", "roundtable/*");
    return listed.split("\n").filter(Boolean);
  }
}
