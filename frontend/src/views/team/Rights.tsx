import { useState } from "react";
import { answer, api, forAgent } from "../../api/client";
import type { Member, MemberChange } from "../../api/types";
import { Ask } from "../../ui/Ask";
import { Choice } from "../../ui/Choice";

const rights = [
  ["enabled", "Enabled", "Without this, it can neither send nor read."],
  ["coordinator", "Coordinator", "It manages rooms, and hears when a member has stopped."],
  ["can_broadcast", "May broadcast", "It can write to the whole team at once."],
  ["paused", "Paused", "Its mail is kept, and does not wake it."],
] as const;

/** Sends only what was ticked here, so that a change made elsewhere meanwhile is kept. */
export function Rights({ member, onClose }: { member: Member; onClose: () => void }) {
  const [change, setChange] = useState<MemberChange>({});
  const save = () => answer(api.PATCH("/api/v1/team/members/{name}", { ...forAgent(member.name), body: change }));
  return (
    <Ask title={`Rights of ${member.name}`} verb="Save" run={save} onClose={onClose}>
      <div className="stack">
        {rights.map(([right, label, note]) => (
          <Choice
            key={right}
            type="checkbox"
            label={label}
            note={note}
            checked={change[right] ?? member[right]}
            onChange={({ target }) => setChange({ ...change, [right]: target.checked })}
          />
        ))}
      </div>
      <p className="muted">It may write to {member.allowed_recipients.join(", ") || "everyone"}.</p>
    </Ask>
  );
}
