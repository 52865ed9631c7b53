import { useMutation } from "@tanstack/react-query";
import { type RefObject, useId, useRef, useState } from "react";
import type { ChatSummary } from "../api/types";
import { MAX_TITLE_CHARS } from "../composer/limits";
import { ExportDialog } from "../exports/export-button";
import { ErrorCallout } from "../ui/error-callout";
import { Form, LineField } from "../ui/form";
import { Modal } from "../ui/modal";
import { renameChat } from "./actions";
import type { ChatAction } from "./chat-row";
import DeleteDialog from "./delete-dialog";
import { TagsDialog } from "./tags-dialog";

interface Props {
  chat: ChatSummary;
  focusAfterDelete: RefObject<HTMLElement | null>;
  onClose(): void;
}

export default function ChatDialog({ kind, ...props }: ChatAction & Props) {
  if (kind === "export") return <ExportDialog chatId={props.chat.id} onClose={props.onClose} />;
  if (kind === "tags") return <TagsDialog {...props} />;
  return kind === "rename" ? <RenameDialog {...props} /> : <DeleteDialog {...props} />;
}

function RenameDialog({ chat, onClose }: Props) {
  const [title, setTitle] = useState(chat.title);
  const rename = useMutation({ mutationFn: () => renameChat(chat.id, title.trim()) });
  const id = useId();
  const field = useRef<HTMLInputElement>(null);
  const ready = title.trim() !== "" && !rename.isPending;

  return (
    <Modal title="Rename this chat" initialFocus={field} onClose={onClose}>
      <Form
        className="modal-form"
        ready={ready}
        onSubmit={() => rename.mutate(undefined, { onSuccess: onClose })}
      >
        <label htmlFor={id}>
          Title
          <LineField
            ref={field}
            id={id}
            maxLength={MAX_TITLE_CHARS}
            value={title}
            onChange={setTitle}
            onFocus={(event) => event.target.select()}
          />
        </label>
        {rename.error && <ErrorCallout error={rename.error} />}
        <div className="modal-actions">
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" className="button primary" aria-disabled={!ready}>
            Rename
          </button>
        </div>
      </Form>
    </Modal>
  );
}
