import { type ReactNode, useId } from "react";

type Props = { title: string; count?: number; children: ReactNode };

export function Section({ title, count, children }: Props) {
  const id = useId();
  return (
    <section className="section" aria-labelledby={id} tabIndex={-1}>
      <header>
        <h2 id={id}>{title}</h2>
        {count ? <span className="count">{count}</span> : null}
      </header>
      {children}
    </section>
  );
}

/** Call it when a control is about to vanish, so that a keyboard user keeps their place. */
export function focusSectionOf(control: Element | null) {
  control?.closest<HTMLElement>("section, main")?.focus({ preventScroll: true });
}
