import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Parent } from "./Trail";

type Props = { title: string; back?: Parent; children: ReactNode };

/** Stands in for a view whose subject is not there. */
export function DeadEnd({ title, back = { name: "board", href: "/" }, children }: Props) {
  return (
    <div className="message-page">
      <h1>{title}</h1>
      {children && <p>{children}</p>}
      <Link href={back.href}>Back to the {back.name}</Link>
    </div>
  );
}
