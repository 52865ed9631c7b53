import type { RefObject } from "react";
import type { ChatSummary } from "../api/types";
import { ConfirmDialog } from "../ui/confirm-dialog";
import { deleteChat } from "./actions";

interface Props {
  chat: Pick<ChatSummary, "id" | "title"> & Partial<ChatSummary>;
  focusAfterDelete: RefObject<HTMLElement | null>;
  onClose(): void;
}

export default function DeleteDialog({ chat, focusAfterDelete, onClose }: Props) {
  return (
    <ConfirmDialog
      title="Delete this chat?"
      verb="Delete"
      focusAfter={focusAfterDelete}
      onConfirm={() => deleteChat(chat.id)}
      onClose={onClose}
    >
      <strong dir="auto">“{chat.title}”</strong> will be deleted for good, with any decisions
      recorded in it.
      {chat.running && " Its run will be stopped."}
      {chat.shared && " Its share link will stop working."}
    </ConfirmDialog>
  );
}
