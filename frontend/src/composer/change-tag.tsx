import { GitBranch, X } from "lucide-react";
import { formatList } from "../lib/format";
import { type ChangeDraft, dropChangeDraft, implementersOf } from "./change-draft";
import type { Seat } from "./seating";

interface Props {
  chatId: string | undefined;
  draft: ChangeDraft;
  council: Seat[];
  onDrop(): void;
}

/** Says that Send starts a change, which the field's placeholder no longer does once it has text. */
export default function ChangeTag({ chatId, draft, council, onDrop }: Props) {
  const names = council.slice(0, implementersOf(draft, council.length)).map(({ name }) => name);
  return (
    <p className="composer-tag composer-change" role="status">
      <GitBranch />
      <span className="truncate">
        {draft.patch ? `A change from ${draft.patch.name}` : `A change by ${formatList(names)}`}
      </span>
      <button
        type="button"
        className="icon-button small"
        aria-label="Ask a question instead"
        title="Ask a question instead"
        onClick={() => {
          dropChangeDraft(chatId);
          onDrop();
        }}
      >
        <X />
      </button>
    </p>
  );
}
