import { type KeyboardEvent, type ReactNode, useId } from "react";

interface Props<T> {
  label: string;
  className: string;
  tabs: { value: T; content: ReactNode }[];
  value: T;
  onChange(value: T): void;
  panel?: { className?: string; tabIndex?: number };
  /** The chosen tab's panel. */
  children: ReactNode;
}

/** Base UI's tabs would bring its core into the first load, which nothing else there needs. */
export function Tabs<T extends string>(props: Props<T>) {
  const { tabs, value, onChange } = props;
  const id = useId();

  function onKeyDown(event: KeyboardEvent) {
    const at = tabs.findIndex((tab) => tab.value === value);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    const next = to === undefined ? undefined : tabs.at(to % tabs.length);
    if (!next || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    document.getElementById(`${id}-${next.value}`)?.focus();
    onChange(next.value);
  }

  return (
    <>
      <div
        className={`segmented ${props.className}`}
        role="tablist"
        aria-label={props.label}
        onKeyDown={onKeyDown}
      >
        {tabs.map((tab) => (
          <button
            key={tab.value}
            id={`${id}-${tab.value}`}
            type="button"
            className="segment"
            role="tab"
            aria-selected={tab.value === value}
            aria-controls={id}
            tabIndex={tab.value === value ? 0 : -1}
            onClick={() => onChange(tab.value)}
          >
            {tab.content}
          </button>
        ))}
      </div>
      <div
        id={id}
        role="tabpanel"
        aria-labelledby={`${id}-${value}`}
        {...{ tabIndex: 0, ...props.panel }}
      >
        {props.children}
      </div>
    </>
  );
}
