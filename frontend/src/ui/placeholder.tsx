import "./placeholder.css";

/** Stands where text is about to appear. */
export function Placeholder({ children }: { children?: string }) {
  return (
    <div className="placeholder">
      {children && <p className="hint">{children}</p>}
      <span />
      <span />
    </div>
  );
}
