import { Callout } from "../ui/callout";
import { CopyButton } from "../ui/copy-button";

interface Props {
  title: string;
  copyLabel: string;
  text: string;
  onDiscard(): void;
}

/** Words that were typed at a gate which then ended without them. */
export function Unsent({ title, copyLabel, text, onDiscard }: Props) {
  if (!text.trim()) return null;
  const actions = (
    <>
      <CopyButton label={copyLabel} text={() => text} />
      <button type="button" className="button" onClick={onDiscard}>
        Discard
      </button>
    </>
  );
  return (
    <Callout tone="warning" role="status" title={title} action={actions}>
      <span className="verbatim" dir="auto">
        {text}
      </span>
    </Callout>
  );
}
