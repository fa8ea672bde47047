import type { RemovedWorktree } from "../api/types";
import { InfoDialog } from "../ui/InfoDialog";
import { observable } from "../ui/observable";
import { Sentence } from "../ui/Sentence";
import { Rescued } from "./Rescued";

// The row or page that asked has gone by the time that there is an outcome, so the shell shows it.
const latest = observable<RemovedWorktree | undefined>(undefined);

export const announce = latest.set;

/** What a removal saved or left, if anything. */
export function Removal() {
  const removed = latest.useValue();
  const close = () => announce(undefined);
  if (!removed?.rescue && !removed?.note) return null;
  return (
    <InfoDialog title={removed.removed ? "The worktree was removed" : "The worktree was left"} onClose={close}>
      {removed.note && (
        <p>
          <Sentence text={removed.note} />
        </p>
      )}
      {removed.rescue && <Rescued rescue={removed.rescue} />}
    </InfoDialog>
  );
}
