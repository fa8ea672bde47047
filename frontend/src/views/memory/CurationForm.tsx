import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { MemoryOperation } from "../../api/types";
import { inert } from "../../reader/text";
import { FormDialog } from "../../ui/FormDialog";
import { Sentence } from "../../ui/Sentence";
import { states } from "./FragmentRow";
import { itemQuery } from "./queries";
import { Rule } from "./Rule";
import type { Curation } from "./useCuration";

type Props = {
  title: string;
  verb: string;
  curation: Curation;
  operation: MemoryOperation;
  onClose: () => void;
  children: ReactNode;
};

/** A dialog that sends one operation. Escape keeps its draft, and Cancel drops it. */
export function CurationForm({ title, verb, curation, operation, onClose, children }: Props) {
  const { save, stale, discard } = curation;
  const { entry, fragment, sources = [], into, dispute } = operation;
  const touched = [entry, fragment, ...sources, into, dispute].flatMap((id) => id || []);
  const cancel = () => {
    discard();
    onClose();
  };
  return (
    <FormDialog
      title={title}
      verb={verb}
      status={save}
      onSubmit={() => save.mutate(operation)}
      onClose={onClose}
      onCancel={cancel}
    >
      <div className="curation">{children}</div>
      {stale && (
        <div className="notice stack" data-tone="warning" role="alert">
          <p>
            <strong>The room's memory changed while you wrote, so nothing was saved.</strong> Your draft is kept. Choose{" "}
            {verb} again if it still holds.
          </p>
          {touched.map((id) => (
            <Current key={id} id={id} />
          ))}
        </div>
      )}
    </FormDialog>
  );
}

function Current({ id }: { id: number }) {
  const { data, error } = useQuery(itemQuery(id));
  if (error)
    return (
      <p>
        <Sentence text={error.message} />
      </p>
    );
  if (data?.fragment) return <p>{`Fragment #${id} is ${states[data.fragment.state].label.toLowerCase()}.`}</p>;
  if (!data?.entry) return null;
  return (
    <div>
      <small>
        Entry #{id} {data.entry.archived_at ? "is now archived" : "now reads"}:
      </small>
      <Rule title={data.entry.title} />
      <p className="lesson-text">{inert(data.entry.text)}</p>
    </div>
  );
}
