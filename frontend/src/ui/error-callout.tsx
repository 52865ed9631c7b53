import { hasCode } from "../api/errors";
import { openSignIn } from "../auth/session";
import { Callout } from "./callout";

const ONLY_GUESTS_GET = [
  "LOGIN_REQUIRED",
  "GUESTS_FULL",
  "GUEST_MESH_QUOTA_EXCEEDED",
  "GUEST_DAILY_QUOTA_EXCEEDED",
];

export const SIGN_IN = (
  <button type="button" className="button" onClick={openSignIn}>
    Sign in
  </button>
);

/** Why a request failed, with a way to sign in if that would help. */
export function ErrorCallout({ error }: { error: Error }) {
  const action = ONLY_GUESTS_GET.some((code) => hasCode(error, code)) && SIGN_IN;
  return <Callout tone="danger" role="alert" title={error.message} action={action} />;
}
