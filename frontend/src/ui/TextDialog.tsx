import { useState } from "react";
import { Button } from "./Button";
import { InfoDialog } from "./InfoDialog";

type Props = { opener: string; title: string; label: string; text: string };

/** A button that shows a long text as it is, never rendered: an agent may have written it. */
export function TextDialog({ opener, title, label, text }: Props) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>{opener}</Button>
      {open && (
        <InfoDialog title={title} wide onClose={close}>
          <textarea className="source" aria-label={label} value={text} readOnly />
        </InfoDialog>
      )}
    </>
  );
}
