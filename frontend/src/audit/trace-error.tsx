import { hasCode } from "../api/errors";
import { Callout } from "../ui/callout";
import { ErrorCallout } from "../ui/error-callout";

/** Whether the server never had the trace, or retention has removed it. Neither is a fault. */
export function isNotKept(error: Error): boolean {
  return hasCode(error, "TRACE_NOT_KEPT") || hasCode(error, "TRACE_REMOVED");
}

/** Why a trace cannot be shown, in the server's words. */
export function TraceError({ error }: { error: Error }) {
  if (!isNotKept(error)) return <ErrorCallout error={error} />;
  return <Callout title="The messages of this call were not kept.">{error.message}</Callout>;
}
