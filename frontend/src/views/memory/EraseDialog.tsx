import { answer, api, forId } from "../../api/client";
import { Confirm } from "../../ui/Confirm";
import { InfoDialog } from "../../ui/InfoDialog";
import { ItemLinks } from "./ItemLinks";
import { useRoom } from "./room";

type Props = { id: number; onClose: () => void };

export function EraseDialog({ id, onClose, onDone }: Props & { onDone: () => void }) {
  const { open } = useRoom();
  const erase = async () => {
    const { derived } = await answer(api.DELETE("/api/v1/memory/items/{id}", forId(id)));
    onDone();
    if (derived.length > 0) open({ to: "erased", id, derived });
  };
  return (
    <Confirm title={`Erase #${id}?`} verb="Erase" run={erase} onClose={onClose}>
      Its text leaves the database, the search index and every earlier version, and cannot be brought back. An entry
      takes its fragments with it. An agent that has read it already still knows it.
    </Confirm>
  );
}

export const ErasedDialog = ({ id, derived, onClose }: Props & { derived: number[] }) => (
  <InfoDialog title={`Erased #${id}`} onClose={onClose}>
    <p>
      What was written from it remains, in its own words: <ItemLinks ids={derived} />. Erase that too if it repeats what
      had to go.
    </p>
  </InfoDialog>
);
