import type { ReactNode } from "react";
import { useTitle } from "./useTitle";

type Props = { title: string; note: ReactNode; actions?: ReactNode; children: ReactNode };

/** A view with a heading, in one column. */
export function Page({ title, note, actions, children }: Props) {
  useTitle(title);
  return (
    <div className="page">
      <div className="page-heading">
        <div>
          <h1>{title}</h1>
          <p className="muted">{note}</p>
        </div>
        {actions}
      </div>
      {children}
    </div>
  );
}
