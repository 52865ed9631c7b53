import { useMutation } from "@tanstack/react-query";
import { FileDiff, X } from "lucide-react";
import { useRef } from "react";
import { ErrorCallout } from "../ui/error-callout";
import { Segmented } from "../ui/segmented";
import { type ChangeDraft, draftChange, implementersOf } from "./change-draft";
import { readPatch } from "./patch-file";

interface Props {
  chatId: string | undefined;
  draft: ChangeDraft;
  seats: number;
}

/** Who writes a change: the first seats, or someone elsewhere. */
export function ChangeOptions({ chatId, draft, seats }: Props) {
  const picker = useRef<HTMLInputElement>(null);
  const reading = useMutation({
    mutationFn: readPatch,
    onSuccess: (patch) => draftChange(chatId, { patch }),
  });
  const counts = Array.from({ length: seats - 1 }, (_, index) => index + 1);
  return (
    <>
      {!draft.patch && counts.length > 1 && (
        <div className="protocol-choice">
          <span aria-hidden>Implementers</span>
          <Segmented
            label="Implementers"
            options={counts.map((value) => ({ value, content: value }))}
            value={implementersOf(draft, seats)}
            onChange={(implementers) => draftChange(chatId, { implementers })}
          />
        </div>
      )}
      <p className="hint verbatim">
        {draft.patch
          ? `All seats review ${draft.patch.name}, and none plans or revises.`
          : "The first seats implement, and the others review."}
      </p>
      <button
        type="button"
        className="button"
        onClick={() =>
          draft.patch ? draftChange(chatId, { patch: undefined }) : picker.current?.click()
        }
      >
        {draft.patch ? <X /> : <FileDiff />} {draft.patch ? "Remove the patch" : "Bring in a patch"}
      </button>
      <input
        ref={picker}
        type="file"
        hidden
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) reading.mutate(file);
          // Otherwise the same file could not be chosen again once it is mended.
          target.value = "";
        }}
      />
      {reading.error && <ErrorCallout error={reading.error} />}
    </>
  );
}
