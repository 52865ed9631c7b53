/** What draws nothing, reorders its neighbours, or passes for a space. Tabs and line feeds are plain. */
const HIDDEN = /((?:(?![\t\n ])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])+)/u;

/** The text in pieces, of which every second is a run of hidden characters. */
export function splitAtHidden(text: string): string[] {
  return text.split(HIDDEN);
}

/** Windows' line ends are drawn too, but are no cause for a warning. */
export function hasHidden(text: string): boolean {
  return HIDDEN.test(text.replaceAll("\r\n", "\n"));
}

/** Such as "U+202E U+2066". */
export function spellOut(hidden: string): string {
  return [...hidden].map((each) => (each === "\r" ? "CR" : codeOf(each))).join(" ");
}

function codeOf(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}
