import { ChevronLeft, ChevronRight } from "lucide-react";

interface Props {
  noun: "Part" | "Picture";
  index: number;
  total: number;
  onChange(index: number): void;
}

export function Stepper({ noun, index, total, onChange }: Props) {
  if (total < 2) return null;
  const step = (by: number, label: string, Icon: typeof ChevronLeft) => (
    <button
      type="button"
      className="icon-button small"
      aria-label={`${label} ${noun.toLowerCase()}`}
      onClick={() => onChange((index + by + total) % total)}
    >
      <Icon />
    </button>
  );
  return (
    <>
      {step(-1, "Previous", ChevronLeft)}
      <span role="status">
        {noun} {index + 1} of {total}
      </span>
      {step(1, "Next", ChevronRight)}
    </>
  );
}
