// What the composer offers on a server that has no provider.
import { useMutation } from "@tanstack/react-query";
import { Download, LoaderCircle, Plug } from "lucide-react";
import { lazy, useId } from "react";
import { Link } from "wouter";
import type { ModelList } from "../api/types";
import { Callout } from "../ui/callout";
import { ErrorCallout } from "../ui/error-callout";
import { OnDemand } from "../ui/on-demand";
import { Placeholder } from "../ui/placeholder";
import { downloadSmallModels } from "./actions";
import "./first-offer.css";

const FirstProvider = lazy(() => import("./first-provider"));

const SET_UP = (
  <Link to="/providers" className="button">
    Set up a provider
  </Link>
);

interface Props {
  list: ModelList;
  /** Whether to link to the providers' page, in place of the form. */
  compact: boolean;
  onChosen(): void;
}

/** Nothing is downloaded until somebody chooses that here. */
export function FirstOffer({ list, compact, onChosen }: Props) {
  const heading = useId();
  const download = useMutation({ mutationFn: downloadSmallModels, onSuccess: onChosen });
  const operator = list.can_set_up;

  return (
    <section className="first-offer" aria-labelledby={heading}>
      <div className="first-offer-row">
        <h2 id={heading}>The council needs models</h2>
        {operator && compact && SET_UP}
      </div>
      {operator && !compact && (
        <OnDemand standIn={<Placeholder />}>
          <FirstProvider onAdded={onChosen} />
        </OnDemand>
      )}
      {!operator && (
        <p>
          If you run this server, sign in with the link in its terminal. You can then paste a key or
          connect your own models.
        </p>
      )}
      <div className="first-offer-row" data-second>
        <p className="hint">
          Or try it with small models that run on the server (1 to 3 GB). They show how the product
          works, and are no basis for decisions.
        </p>
        <button
          type="button"
          className="button"
          aria-disabled={download.isPending}
          onClick={() => download.isPending || download.mutate()}
        >
          {download.isPending ? <LoaderCircle className="spin" /> : <Download />}
          Download the small models
        </button>
      </div>
      {download.error && <ErrorCallout error={download.error} />}
    </section>
  );
}

/** For an operator whose server has only small models, or none. */
export function ProviderHint({ list }: { list: ModelList }) {
  const title =
    list.status === "unavailable"
      ? "Add a key or a local server here, with no restart."
      : "For answers that you can use, add a provider's models.";
  return <Callout icon={Plug} title={title} action={SET_UP} />;
}
