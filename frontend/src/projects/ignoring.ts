import ignore, { type Ignore } from "ignore";

/** A .gitignore, and the path of its folder. */
export interface Scope {
  rules: Ignore;
  inside: string;
}

// Without the second, a file named "..." would be an error.
const OPTIONS = { ignorecase: false, allowRelativePaths: true };

export function scopeOf(text: string, inside: string): Scope {
  return { rules: ignore(OPTIONS).add(text.normalize()), inside };
}

/** The innermost scope, which is the last, has the last word. A folder's path ends with a slash. */
export function isIgnored(scopes: Scope[], path: string): boolean {
  for (const { rules, inside } of scopes.toReversed()) {
    const { ignored, unignored } = rules.test(path.slice(inside.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** An outer scope that was overruled about a folder would go on to ignore all that is in it. */
export function entering(scopes: Scope[], folder: string): Scope[] {
  return scopes.map(({ rules, inside }) => {
    const path = folder.slice(inside.length);
    if (!rules.ignores(path)) return { rules, inside };
    const exception = `!/${path.replace(/[\\*?[]/g, "\\$&")}`;
    return { rules: ignore(OPTIONS).add(rules).add(exception), inside };
  });
}
