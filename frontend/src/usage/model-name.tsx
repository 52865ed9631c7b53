import type { Series } from "./summary";

/** With the colour that the model has in the plot. */
export function ModelName({ name, hue }: Series) {
  return (
    <span className="usage-model" data-hue={hue}>
      <bdi>{name}</bdi>
    </span>
  );
}
