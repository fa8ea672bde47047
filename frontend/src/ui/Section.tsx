import { type ReactNode, useId } from "react";

type Props = { title: string; count?: number; note?: ReactNode; action?: ReactNode; children: ReactNode };

export function Section({ title, count, note, action, children }: Props) {
  const id = useId();
  return (
    <section className="section" aria-labelledby={id} tabIndex={-1}>
      <header>
        <h2 id={id}>{title}</h2>
        {count ? <span className="count">{count}</span> : null}
        {action}
      </header>
      {note && <p className="section-note">{note}</p>}
      {children}
    </section>
  );
}

/** Call it when a control is about to vanish, so that a keyboard user keeps their place. */
export function focusSectionOf(control: Element | null) {
  control?.closest<HTMLElement>("section, main")?.focus({ preventScroll: true });
}
