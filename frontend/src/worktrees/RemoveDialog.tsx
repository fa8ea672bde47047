import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { RemovedWorktree, WorktreeContents } from "../api/types";
import { Failure } from "../ui/Failure";
import { FormDialog } from "../ui/FormDialog";
import { Loaded } from "../ui/Loaded";
import { Names } from "../ui/Names";
import { announce } from "./Removal";

type Props = {
  subject: string;
  verb: string;
  /** Finds what is in the worktree that would go, if one would. */
  survey: () => Promise<{ worktree?: WorktreeContents }>;
  remove: (force: boolean) => Promise<RemovedWorktree | undefined>;
  onClose: () => void;
  children: ReactNode;
};

/** Shows what is in a worktree before it goes. It forces only over work that it has shown. */
export function RemoveDialog({ subject, verb, survey, remove, onClose, children }: Props) {
  const contents = useQuery({ queryKey: ["contents", subject], queryFn: survey, gcTime: 0 });
  const force = Boolean(contents.data?.worktree?.summary);
  const act = useMutation({
    mutationFn: () => remove(force),
    onSuccess: (removed) => {
      onClose();
      announce(removed);
    },
    onError: () => contents.refetch(),
  });
  return (
    <FormDialog
      title={`Remove ${subject}?`}
      verb={force ? "Save and remove" : verb}
      look="danger"
      disabled={contents.isPending || Boolean(contents.data?.worktree?.obstacle)}
      status={act}
      onSubmit={act.mutate}
      onClose={onClose}
    >
      <p className="muted">{children}</p>
      <Loaded query={contents}>{({ worktree }) => worktree && <Contents {...worktree} />}</Loaded>
    </FormDialog>
  );
}

function Contents({ path, summary, uncommitted, unlanded, ignored, obstacle }: WorktreeContents) {
  return (
    <>
      <p>
        The worktree <code>{path}</code>{" "}
        {summary
          ? `has ${summary}. Belay saves that first, and gives you the command that brings it back.`
          : "has no work that has not landed."}
      </p>
      <Names title="Uncommitted" names={uncommitted} />
      <Names title="Not landed" names={unlanded} />
      <Names title="Ignored files that are set aside" names={ignored} />
      <Failure error={obstacle ? new Error(obstacle) : null} />
    </>
  );
}
