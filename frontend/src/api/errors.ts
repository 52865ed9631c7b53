import type { Problem, Quota } from "./types";

/** A request that did not succeed. Its message is fit to show. */
export class ApiError extends Error {
  readonly code: string;
  /** Null when no answer came from our server, so that the request may or may not have run. */
  readonly status: number | null;
  /** When there were too few hits: the allowance that had too few. */
  readonly quota: Quota | null;
  /** The first field of the request that was refused. A list's item is named as `models.2`. */
  readonly field: string | undefined;

  constructor(message: string, code: string, status: number | null, problem?: Partial<Problem>) {
    super(message);
    this.code = code;
    this.status = status;
    this.quota = problem?.quota ?? null;
    this.field = problem?.errors?.[0]?.field;
  }
}

export function unreachable(): ApiError {
  const message = "The server did not answer. Check your connection, and that it is running.";
  return new ApiError(message, "UNREACHABLE", null);
}

/** A proxy's error page is no problem document: it means that our server was not reached. */
export async function readError(response: Response): Promise<ApiError> {
  const problem: Partial<Problem> | null = await response.json().catch(() => null);
  if (typeof problem?.code === "string" && typeof problem.detail === "string") {
    return new ApiError(problem.detail, problem.code, response.status, problem);
  }
  if (response.status >= 500) return unreachable();
  const message = `The request was refused with HTTP status ${response.status}.`;
  return new ApiError(message, "REFUSED", response.status);
}

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof ApiError && error.code === code;
}

/** Whether the same request would be refused again. */
export function isRefusal(error: unknown): boolean {
  if (!(error instanceof ApiError) || error.status === null) return false;
  return error.status < 500 && error.status !== 429;
}
