import { useMutation } from "@tanstack/react-query";
import { Plus, X } from "lucide-react";
import { useId, useRef, useState } from "react";
import { api, withoutHistory } from "../api/client";
import type { ChatSummary } from "../api/types";
import { announceChange } from "../runs/chat-cache";
import { Callout } from "../ui/callout";
import { ErrorCallout } from "../ui/error-callout";
import { Form, LineField } from "../ui/form";
import { Modal } from "../ui/modal";
import { problemWith, splitLast, suggest, withTyped } from "./tags";
import { useFilterValues } from "./use-filter-values";
import "./tags-dialog.css";

export function TagsDialog({ chat, onClose }: { chat: ChatSummary; onClose(): void }) {
  const [tags, setTags] = useState(chat.tags);
  const [typed, setTyped] = useState("");
  const [problem, setProblem] = useState<string>();
  const inUse = useFilterValues().data?.tags.map(({ name }) => name) ?? [];
  const suggestions = suggest(inUse, tags, typed);
  const saving = useMutation({ mutationFn: (all: string[]) => tagChat(chat.id, all) });
  const id = useId();
  const field = useRef<HTMLInputElement>(null);

  /** What was typed stays in the field if it is refused. */
  function accept(all: string[]): boolean {
    const found = problemWith(all);
    setProblem(found);
    field.current?.focus();
    if (found) return false;
    setTags(all);
    setTyped("");
    return true;
  }

  function remove(tag: string) {
    setTags(tags.filter((each) => each !== tag));
    setProblem(undefined);
    field.current?.focus();
  }

  function save() {
    const all = withTyped(tags, typed);
    if (!saving.isPending && accept(all)) saving.mutate(all, { onSuccess: onClose });
  }

  return (
    <Modal title="Tag this chat" initialFocus={field} onClose={onClose}>
      <Form
        className="modal-form tags-form"
        ready={!saving.isPending}
        onSubmit={() => (typed.trim() ? accept(withTyped(tags, typed)) : save())}
      >
        <p className="truncate" dir="auto">
          {chat.title}
        </p>
        {tags.length > 0 && (
          <ul className="tags" aria-label="Its tags">
            {tags.map((tag) => (
              <li key={tag}>
                <button
                  type="button"
                  className="tag on"
                  aria-label={`Remove the tag ${tag}`}
                  onClick={() => remove(tag)}
                >
                  <bdi className="truncate">{tag}</bdi> <X />
                </button>
              </li>
            ))}
          </ul>
        )}
        <label htmlFor={id}>
          Add a tag
          <LineField
            ref={field}
            id={id}
            autoCapitalize="none"
            placeholder="Press Enter, or put commas between them"
            aria-invalid={problem !== undefined}
            value={typed}
            onChange={(text) => {
              setTyped(text);
              setProblem(undefined);
            }}
          />
        </label>
        {problem && <Callout tone="danger" role="alert" title={problem} />}
        {suggestions.length > 0 && (
          <ul className="tags" aria-label="Tags of your other chats">
            {suggestions.map((tag) => (
              <li key={tag}>
                <button
                  type="button"
                  className="tag"
                  aria-label={`Add the tag ${tag}`}
                  onClick={() => accept(withTyped([...tags, tag], splitLast(typed).finished))}
                >
                  <Plus /> <bdi className="truncate">{tag}</bdi>
                </button>
              </li>
            ))}
          </ul>
        )}
        {saving.error && <ErrorCallout error={saving.error} />}
        <div className="modal-actions">
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button
            type="button"
            className="button primary"
            aria-disabled={saving.isPending}
            onClick={save}
          >
            Save
          </button>
        </div>
      </Form>
    </Modal>
  );
}

async function tagChat(chatId: string, tags: string[]): Promise<void> {
  const params = withoutHistory(chatId);
  await api.PATCH("/api/v1/chats/{chat_id}", { params, body: { tags } });
  announceChange(chatId);
}
