import { useState } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";

type Props = { opener: string; title: string; label: string; text: string };

/** A button that shows a long text as it is, never rendered: an agent may have written it. */
export function TextDialog({ opener, title, label, text }: Props) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>{opener}</Button>
      {open && (
        <Dialog title={title} wide onClose={close}>
          <textarea className="source" aria-label={label} value={text} readOnly />
          <div className="dialog-buttons">
            <Button onClick={close}>Close</Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
