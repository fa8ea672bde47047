import { type ReactNode, useState } from "react";

type Props = { title: string; note?: ReactNode; opens?: boolean; children: ReactNode };

/** A panel that folds. It opens by itself when `opens` turns true, and only a person closes it. */
export function Drawer({ title, note, opens = false, children }: Props) {
  const [open, setOpen] = useState(opens);
  const [opened, setOpened] = useState(opens);
  if (opens !== opened) {
    setOpened(opens);
    if (opens) setOpen(true);
  }
  return (
    <details
      className="panel drawer"
      aria-label={title}
      open={open}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>
        <h2>{title}</h2> {note && <small>{note}</small>}
      </summary>
      {open && <div className="stack">{children}</div>}
    </details>
  );
}
