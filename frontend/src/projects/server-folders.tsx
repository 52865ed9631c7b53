import { useMutation } from "@tanstack/react-query";
import { LoaderCircle } from "lucide-react";
import { useState } from "react";
import { useProjects } from "../api/queries";
import type { Mode, Project, Snapshot } from "../api/types";
import { MAX_GIT_REVISION_CHARS } from "../composer/limits";
import { ErrorCallout } from "../ui/error-callout";
import { Form, LineField } from "../ui/form";
import { Select } from "../ui/select";
import { dropChange, fromServer, giveProject } from "./giving";

interface Props {
  chatId: string | undefined;
  mode: Mode;
  current: Snapshot | null;
  onGiven(): void;
}

export function ServerFolders({ chatId, mode, current, onGiven }: Props) {
  const { data: offered, error } = useProjects();
  const [chosenId, setChosenId] = useState(current?.project_id);
  const [revision, setRevision] = useState((current?.project_id && current.diff?.base) ?? "");
  const giving = useMutation({
    mutationFn: (project: Project) => giveProject(chatId, mode, fromServer(project, revision)),
  });
  if (error) return <ErrorCallout error={error} />;
  const chosen = offered?.find(({ id }) => id === chosenId) ?? offered?.[0];
  if (!offered || !chosen) return null;

  return (
    <Form
      className="server-folders"
      ready={!giving.isPending}
      onSubmit={() =>
        // While the form is open, it shows a failure in the tray's place, beside what was typed.
        giving.mutate(chosen, {
          onSuccess: (failure) => (failure ? dropChange(chatId) : onGiven()),
        })
      }
    >
      <div>
        <span aria-hidden>Folder on the server</span>
        <Select
          label="Folder on the server"
          options={offered}
          value={chosen.id}
          onChange={(project) => setChosenId(project?.id)}
        />
      </div>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: LineField is an input */}
      <label>
        Compare with (optional)
        <LineField
          placeholder="A branch, tag or commit, such as main"
          autoCapitalize="none"
          spellCheck={false}
          maxLength={MAX_GIT_REVISION_CHARS}
          value={revision}
          onChange={setRevision}
        />
      </label>
      {giving.data && <ErrorCallout error={giving.data} />}
      <button type="submit" className="button primary" aria-disabled={giving.isPending}>
        {giving.isPending && <LoaderCircle className="spin" />} Use this folder
      </button>
    </Form>
  );
}
