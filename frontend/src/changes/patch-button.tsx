import { useMutation } from "@tanstack/react-query";
import { Download, LoaderCircle } from "lucide-react";
import { createContext, use } from "react";
import { api, dataOf } from "../api/client";
import type { Run } from "../api/types";
import { fileNameIn } from "../exports/file-name";
import { saveFile } from "../lib/save-file";
import { ErrorCallout } from "../ui/error-callout";

/** Whether the reader owns the change. A share has no downloads. */
export const Owned = createContext(false);

export function PatchButton({ run, revision }: { run: Run; revision: string }) {
  const download = useMutation({
    async mutationFn() {
      const params = { path: { run_id: run.id }, query: { revision } };
      const call = api.GET("/api/v1/runs/{run_id}/patch", { params, parseAs: "blob" });
      const file = await dataOf(call);
      const { headers } = (await call).response;
      saveFile(file, fileNameIn(headers.get("Content-Disposition")) ?? `${revision}.patch`);
    },
  });
  if (!use(Owned)) return null;
  return (
    <>
      <button
        type="button"
        className="button quiet patch-button"
        aria-disabled={download.isPending}
        onClick={() => download.isPending || download.mutate()}
      >
        {download.isPending ? <LoaderCircle className="spin" /> : <Download />} Download {revision}{" "}
        as a patch
      </button>
      {download.error && <ErrorCallout error={download.error} />}
    </>
  );
}
