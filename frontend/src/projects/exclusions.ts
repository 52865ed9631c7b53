// What must not leave this machine, by its path alone. These follow the server's
// `projects/exclusions.py`, and a test holds the two equal.

/** Those of the server's reasons that the browser can find. */
export type Reason =
  | "version_control"
  | "agent_settings"
  | "secret"
  | "ignored"
  | "binary"
  | "too_large"
  | "too_deep"
  | "unreadable";

export const NAMES = {
  VERSION_CONTROL: [".git", ".hg", ".svn", ".jj", ".bzr"],
  AGENT_PATHS: ["/.vscode/mcp.json", "/.github/hooks"],
  SECRET_FOLDERS: [".ssh", ".aws", ".azure", ".gnupg", ".kube", ".secrets", ".envs", ".terraform"],
  SECRET_PATHS: ["/.docker/config.json"],
};

/** Each matches a whole name or path. White space in them means nothing. */
export const PATTERNS = {
  AGENT_SETTINGS: String.raw`
      \.(claude|codex|gemini|opencode|cursor|agents|windsurf|continue|cline|roo|kilocode|kiro
        |qwen|amazonq|augment|goose|junie|crush|factory|trae|copilot|zed|claude-plugin)
    | \.(mcp|claude|crush)\.json | \.?opencode\.jsonc? | \.(cursor|windsurf|cline)rules | \.aider.*`,
  SECRET_FILES: String.raw`
      ( \.env([._-].*|rc.*)? | .*\.env | \.dev\.vars(\..*)? | \.flaskenv
      | env\.(local|dev|development|staging|prod|production)
      | .*\.(pem|key|p8|p12|pfx|jks|keystore|ppk|kdbx|ovpn|keytab|secrets?|kubeconfig)
      | .*\.(tfstate(\..*)?|tfvars(\.json)?)
      | id_(rsa|dsa|ecdsa|ed25519)([_-][^.]*)?
      | [._]netrc | \.(npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|boto|my\.cnf)
      | \.(vault[-_](token|pass.*)|(bash|zsh|psql|mysql|python)_history) | kubeconfig | credentials
      | \.?(secrets?|credentials)([._-].*)?\.(json|ya?ml|toml|ini|properties|txt|xml|csv)
      | (client_secret|service[-_]?account).*\.json | (auth|token|local\.settings)\.json
      ) (\.(bak|backup|old|orig)|~)?`,
  HARMLESS_PATHS: String.raw`
      .*[/._-](example|sample|template|dist)(\.[a-z]+)? | .*\.d\.ts
    | .*/(locales?|i18n|l10n|lang|translations|messages)/([^/]+/)?(auth|token)\.json`,
};

const whole = (pattern: string) => new RegExp(`^(?:${pattern.replace(/\s/g, "")})$`);
const AGENT_SETTINGS = whole(PATTERNS.AGENT_SETTINGS);
const SECRET_FILES = whole(PATTERNS.SECRET_FILES);
const HARMLESS_PATHS = whole(PATTERNS.HARMLESS_PATHS);

/** Judges the last part. The folders above it have been judged before. */
export function reasonInPath(path: string, isFolder: boolean): Reason | undefined {
  const rooted = `/${path.toLowerCase()}`;
  const name = rooted.slice(rooted.lastIndexOf("/") + 1).replace(/[. ]+$/, "");
  const endsIn = (ends: string[]) => ends.some((end) => rooted.endsWith(end));
  if (NAMES.VERSION_CONTROL.includes(name)) return "version_control";
  if (AGENT_SETTINGS.test(name) || endsIn(NAMES.AGENT_PATHS)) return "agent_settings";
  const secret = isFolder
    ? NAMES.SECRET_FOLDERS.includes(name)
    : (SECRET_FILES.test(name) && !HARMLESS_PATHS.test(rooted)) || endsIn(NAMES.SECRET_PATHS);
  return secret ? "secret" : undefined;
}

/** What macOS adds to folders. It is no part of the project, so it is not reported. */
export function isClutter(name: string): boolean {
  return name === ".DS_Store" || name.startsWith("._");
}
