import { useMemo, useState } from "react";
import type { Memory } from "../../api/types";
import { Parts } from "../../ui/Parts";
import { useSearchParams } from "../../ui/useSearchParams";
import { Archive, Entries } from "./Entries";
import { Fragments } from "./Fragments";
import { Runs } from "./Runs";
import { memoryHref, RoomContext, type Task } from "./room";
import { Summary } from "./Summary";
import { TaskDialog } from "./TaskDialog";

export function RoomMemory({ memory }: { memory: Memory }) {
  // A dialog belongs to the room and not to a row, which the curator may take away under a draft.
  const [task, open] = useState<Task>();
  const room = useMemo(() => ({ memory, open }), [memory]);
  const [params] = useSearchParams();
  const parts = [
    { id: "entries", name: "Entries", count: memory.entries, Part: Entries },
    { id: "fragments", name: "Fragments", count: memory.pending, Part: Fragments },
    { id: "archive", name: "Archive", count: memory.archived, Part: Archive },
    { id: "runs", name: "Runs", count: 0, Part: Runs },
  ] as const;
  const shown = parts.find(({ id }) => id === params.get("part")) ?? parts[0];
  return (
    <RoomContext value={room}>
      <Summary memory={memory} />
      <Parts
        parts={parts.map(({ id, name, count }) => ({ name, count, href: memoryHref(memory.room_id, id) }))}
        current={memoryHref(memory.room_id, shown.id)}
      />
      <shown.Part />
      {task && <TaskDialog task={task} onClose={() => open((latest) => (latest === task ? undefined : latest))} />}
    </RoomContext>
  );
}
