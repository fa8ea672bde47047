import { useQuery } from "@tanstack/react-query";
import { flushSync } from "react-dom";
import { Failure } from "../../ui/Failure";
import { InfoDialog } from "../../ui/InfoDialog";
import { Loaded } from "../../ui/Loaded";
import { focusSectionOf } from "../../ui/Section";
import { ArchiveDialog } from "./ArchiveDialog";
import { EntryDetails } from "./EntryDetails";
import { EntryDialog } from "./EntryDialog";
import { EraseDialog, ErasedDialog } from "./EraseDialog";
import { FragmentRow } from "./FragmentRow";
import { itemQuery } from "./queries";
import { RefuseDialog } from "./RefuseDialog";
import { Rule } from "./Rule";
import type { Task } from "./room";

export function TaskDialog({ task, onClose }: { task: Task; onClose: () => void }) {
  // Closing returns the focus to a row that is about to leave its list, and the last dispute takes its section along.
  const onDone = () => {
    flushSync(onClose);
    focusSectionOf("entry" in task && task.entry.dispute ? document.querySelector("main") : document.activeElement);
  };
  switch (task.to) {
    case "show":
      return <ItemDialog key={task.id} id={task.id} onClose={onClose} />;
    case "add":
      return <EntryDialog onClose={onClose} onDone={onClose} />;
    case "edit":
      return <EntryDialog entry={task.entry} onClose={onClose} onDone={task.entry.dispute ? onDone : onClose} />;
    case "accept":
      return <EntryDialog fragment={task.fragment} onClose={onClose} onDone={onDone} />;
    case "archive":
      return <ArchiveDialog entry={task.entry} onClose={onClose} onDone={onDone} />;
    case "refuse":
      return <RefuseDialog fragment={task.fragment} onClose={onClose} onDone={onDone} />;
    case "erase":
      return <EraseDialog id={task.id} onClose={onClose} onDone={onDone} />;
    case "erased":
      return <ErasedDialog id={task.id} derived={task.derived} onClose={onDone} />;
  }
}

function ItemDialog({ id, onClose }: { id: number; onClose: () => void }) {
  const item = useQuery(itemQuery(id));
  return (
    <InfoDialog title={`${item.data?.fragment ? "Fragment" : "Entry"} #${id}`} wide onClose={onClose}>
      {item.error ? (
        <Failure error={item.error} />
      ) : (
        <Loaded query={item}>
          {({ entry, fragment }) => (
            <>
              {entry && <Rule title={entry.title} />}
              {entry && <EntryDetails entry={entry} />}
              {fragment && <FragmentRow fragment={fragment} />}
            </>
          )}
        </Loaded>
      )}
    </InfoDialog>
  );
}
