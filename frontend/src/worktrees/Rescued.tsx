import type { Rescue } from "../api/types";
import { Copy } from "../reader/Copy";

/** What was saved from a worktree, and how to get it back. */
export function Rescued({ rescue }: { rescue: Rescue }) {
  const { summary, command, set_aside } = rescue;
  return (
    <div className="stack">
      {command && (
        <>
          <div className="spread">
            <p>Saved {summary ?? "its work"}. This brings it back:</p>
            <Copy text={command} what="the command" />
          </div>
          <pre className="output">{command}</pre>
        </>
      )}
      {set_aside && (
        <p>
          Its ignored files are in <code>{set_aside}</code>.
        </p>
      )}
    </div>
  );
}
