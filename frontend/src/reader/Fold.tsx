import { type ReactNode, useState } from "react";

type Props = { summary: ReactNode; children: ReactNode };

/** One line that opens. What is inside is not drawn until then. */
export function Fold({ summary, children }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <details className="fold" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {open && <div className="fold-body">{children}</div>}
    </details>
  );
}
