import { useMutation } from "@tanstack/react-query";
import { LoaderCircle } from "lucide-react";
import { ErrorCallout } from "../ui/error-callout";
import { leaveForOpenRouter } from "./key-exchange";

export function ConnectOpenRouter({ children }: { children: string }) {
  const leave = useMutation({ mutationFn: leaveForOpenRouter });
  return (
    <>
      <button
        type="button"
        className="button primary"
        aria-disabled={leave.isPending}
        onClick={() => leave.isPending || leave.mutate()}
      >
        {leave.isPending && <LoaderCircle className="spin" />} {children}
      </button>
      {leave.error && <ErrorCallout error={leave.error} />}
    </>
  );
}
