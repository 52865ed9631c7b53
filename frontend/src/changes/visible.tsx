import { spellOut, splitAtHidden } from "./hidden-characters";

/** Text that is up for approval. It must not be able to look like other text. */
export function Visible({ text }: { text: string }) {
  return splitAtHidden(text).map((piece, index) =>
    index % 2 ? (
      // biome-ignore lint/suspicious/noArrayIndexKey: the pieces never move
      <mark key={index} className="hidden-characters">
        {spellOut(piece)}
      </mark>
    ) : (
      piece
    ),
  );
}

export function Paths({ paths }: { paths: string[] }) {
  return (
    <span className="change-paths">
      {paths.map((path) => (
        <code key={path}>
          <Visible text={path} />
        </code>
      ))}
    </span>
  );
}

const SHORT_HASH_CHARS = 12;

export function Hash({ of }: { of: string }) {
  return <code title={of}>{of.slice(0, SHORT_HASH_CHARS)}</code>;
}
