import { navigate } from "wouter/use-browser-location";
import { ErrorCallout } from "../ui/error-callout";
import { Placeholder } from "../ui/placeholder";
import { useProviders } from "./actions";
import { AddProvider } from "./add-provider";

/** Adds a provider on the first page. One that has a problem is shown where that can be mended. */
export default function FirstProvider({ onAdded }: { onAdded(): void }) {
  const { data, error } = useProviders();
  if (!data) return error ? <ErrorCallout error={error} /> : <Placeholder />;
  return (
    <AddProvider
      providers={data}
      onAdded={(tried) =>
        tried.problem ? navigate("/providers", { state: { tried } }) : onAdded()
      }
    />
  );
}
