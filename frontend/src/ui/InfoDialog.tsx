import type { ComponentProps } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";

/** A dialog that only shows something. */
export function InfoDialog({ children, ...dialog }: ComponentProps<typeof Dialog>) {
  return (
    <Dialog {...dialog}>
      {children}
      <div className="dialog-buttons">
        <Button onClick={dialog.onClose}>Close</Button>
      </div>
    </Dialog>
  );
}
