import "./dialog.css";
import { type ReactNode, useId, useLayoutEffect, useRef } from "react";

type Props = { title: string; wide?: boolean; onClose: () => void; children: ReactNode };

/** A modal dialog, open for as long as it is mounted. */
export function Dialog({ title, wide, onClose, children }: Props) {
  const id = useId();
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // Closing it before it leaves the page returns the focus to whatever opened it.
    return () => dialog?.close();
  }, []);
  return (
    <dialog ref={ref} className={wide ? "dialog wide" : "dialog"} aria-labelledby={id} onCancel={onClose}>
      <h2 id={id}>{title}</h2>
      {children}
    </dialog>
  );
}
