import { useMutation, useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { useRef, useState } from "react";
import { api, dataOf } from "../api/client";
import { keys, queryClient } from "../api/queries";
import type { ApiToken } from "../api/types";
import { MAX_TITLE_CHARS } from "../composer/limits";
import { formatDate } from "../lib/format";
import { ConfirmDialog } from "../ui/confirm-dialog";
import { CopyField } from "../ui/copy-field";
import { ErrorCallout } from "../ui/error-callout";
import { Form, LineField } from "../ui/form";

const refresh = () => queryClient.invalidateQueries({ queryKey: keys.apiTokens });

export function ApiTokens() {
  const list = useQuery({
    queryKey: keys.apiTokens,
    queryFn: () => dataOf(api.GET("/api/v1/tokens")),
  });
  const [name, setName] = useState("");
  const [revoking, setRevoking] = useState<ApiToken>();
  const field = useRef<HTMLInputElement>(null);
  const create = useMutation({
    mutationFn: () => dataOf(api.POST("/api/v1/tokens", { body: { name: name.trim() } })),
    onSuccess() {
      setName("");
      void refresh();
    },
    // The token must not outlive this page in memory.
    gcTime: 0,
  });
  const ready = name.trim() !== "" && !create.isPending;
  const error = create.error ?? list.error;

  async function revoke({ id }: ApiToken) {
    await api.DELETE("/api/v1/tokens/{token_id}", { params: { path: { token_id: id } } });
    if (create.data?.id === id) create.reset();
    await refresh();
  }

  return (
    <>
      <Form className="token-form" ready={ready} onSubmit={() => create.mutate()}>
        <LineField
          ref={field}
          aria-label="Name of the new token"
          placeholder="Name it after its use"
          maxLength={MAX_TITLE_CHARS}
          value={name}
          onChange={setName}
        />
        <button type="submit" className="button" aria-disabled={!ready}>
          Create token
        </button>
      </Form>
      {error && <ErrorCallout error={error} />}
      {create.data && (
        <div className="token-issued">
          <p role="status">
            <strong>Copy “{create.data.name}” now.</strong> It is shown only once.
          </p>
          <CopyField name="new API token" value={create.data.token} />
        </div>
      )}
      <ul className="tokens" aria-label="API tokens">
        {list.data?.items.map((token) => (
          <li key={token.id}>
            <KeyRound />
            <span className="truncate" dir="auto">
              {token.name}
            </span>
            <span className="hint">{formatDate(token.created_at)}</span>
            <button
              type="button"
              className="button quiet"
              aria-label={`Revoke ${token.name}`}
              onClick={() => setRevoking(token)}
            >
              Revoke
            </button>
          </li>
        ))}
      </ul>
      {revoking && (
        <ConfirmDialog
          title="Revoke this token?"
          verb="Revoke token"
          focusAfter={field}
          onConfirm={() => revoke(revoking)}
          onClose={() => setRevoking(undefined)}
        >
          Whatever uses <strong dir="auto">“{revoking.name}”</strong> loses its access at once.
        </ConfirmDialog>
      )}
    </>
  );
}
