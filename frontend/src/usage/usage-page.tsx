import { UserRound } from "lucide-react";
import { useState } from "react";
import { useMe } from "../api/queries";
import { useSignedIn } from "../auth/session";
import { ErrorCallout, SIGN_IN } from "../ui/error-callout";
import { Loading, MessagePage } from "../ui/message-page";
import { Segmented } from "../ui/segmented";
import { useUsage } from "./queries";
import { Report } from "./report";
import { formatOffset } from "./words";
import "./usage-page.css";

const PERIODS = [
  { value: 7, content: "7 days" },
  { value: 30, content: "30 days" },
  { value: 90, content: "90 days" },
  { value: 365, content: "1 year" },
];

const SCOPES = [
  { value: "mine", content: "Mine" },
  { value: "everybody", content: "Everybody" },
];

export function UsagePage() {
  if (useSignedIn()) return <Usage />;
  return (
    <MessagePage icon={UserRound} title="You are not signed in" actions={SIGN_IN}>
      Sign in to see what your councils have cost.
    </MessagePage>
  );
}

function Usage() {
  const operator = useMe().data?.is_operator === true;
  const [days, setDays] = useState(30);
  const [scope, setScope] = useState("mine");
  const everybody = operator && scope === "everybody";
  const offset = -new Date().getTimezoneOffset();
  const { data, error, isPlaceholderData } = useUsage({ days, everybody, utc_offset: offset });

  return (
    <div className="usage-page">
      <title>Usage · AI RoundTable</title>
      <div className="column">
        <div className="usage-heading">
          <h1>Usage</h1>
          {operator && (
            <Segmented<string> label="Whose" options={SCOPES} value={scope} onChange={setScope} />
          )}
          <Segmented<number> label="Period" options={PERIODS} value={days} onChange={setDays} />
        </div>
        {error && <ErrorCallout error={error} />}
        {!data && !error && <Loading label="Loading the usage" />}
        {data && (
          <div className="usage-report" aria-busy={isPlaceholderData}>
            <Report report={data} />
            <p className="hint">
              {everybody && "Guests are included. "}Deleted chats still count. Days begin at
              midnight in your time zone, {formatOffset(offset)}. Costs are in US dollars, and a
              provider's bill may differ.
            </p>
          </div>
        )}
      </div>
    </div>
  );
}
