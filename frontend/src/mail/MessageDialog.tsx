import { useQuery } from "@tanstack/react-query";
import { isFromMe } from "../api/me";
import { messageQuery } from "../api/queries";
import { actorName } from "../ui/actorName";
import { InfoDialog } from "../ui/InfoDialog";
import { Loaded } from "../ui/Loaded";
import { Outcome } from "./Outcome";

/** The only place where a body appears, and as plain text: an agent may have written it. */
export function MessageDialog({ id, onClose }: { id: number; onClose: () => void }) {
  return (
    <InfoDialog title={`Message ${id}`} wide onClose={onClose}>
      <Loaded query={useQuery(messageQuery(id))}>
        {(message) => (
          <>
            <div>
              <p>
                From {isFromMe(message) ? "you" : actorName(message.from)} to {message.to}
              </p>
              <Outcome message={message} />
            </div>
            <textarea className="source message-body" aria-label="Body" value={message.body} readOnly />
          </>
        )}
      </Loaded>
    </InfoDialog>
  );
}
