import type { Fragment, MemoryEntry, MemoryOperation } from "../../api/types";
import { Choice } from "../../ui/Choice";
import { Field, verbatim } from "../../ui/Field";
import { Options } from "../../ui/Options";
import { submitOnControlEnter } from "../../ui/submit";
import { CurationForm } from "./CurationForm";
import { EntryPicker, useEntry } from "./EntryPicker";
import { FragmentQuote } from "./FragmentQuote";
import { kinds } from "./Rule";
import { useCuration } from "./useCuration";

type Props = { entry?: MemoryEntry; fragment?: Fragment; onClose: () => void; onDone: () => void };

/** Edits an entry, or accepts a fragment, or with neither writes a new entry. */
export function EntryDialog({ entry, fragment, onClose, onDone }: Props) {
  const title = entry ? `Edit entry #${entry.id}` : fragment ? `Accept fragment #${fragment.id}` : "New entry";
  const curation = useCuration(title, onDone);
  const { fields, set, bind } = curation;
  const corrected = useEntry(fragment?.about ?? undefined);
  const updates = Boolean(entry) || (fields.way ? fields.way === "update" : Boolean(corrected));
  const targetId = updates ? (entry?.id ?? (Number(fields.target) || corrected?.id)) : undefined;
  const target = useEntry(targetId) ?? entry;
  const kind = bind("kind", fragment?.kind ?? "gotcha");
  const text = bind("text", updates ? target?.text : fragment?.text);
  const written = {
    title: fields.title,
    keywords: fields.keywords?.split(",").flatMap((word) => word.trim() || []),
    evidence: fields.evidence,
    sources: fragment && [fragment.id],
  };
  // An update names only the fields that were typed in, so it never undoes another's change to the rest.
  const operation: MemoryOperation = updates
    ? {
        op: "update",
        entry: targetId,
        ...written,
        text: fields.text,
        resolves: target?.dispute ? fields.resolves : undefined,
      }
    : { op: "add", kind: kind.value, ...written, text: text.value };

  return (
    <CurationForm
      title={title}
      verb={fragment ? "Accept" : "Save"}
      curation={curation}
      operation={operation}
      onClose={onClose}
    >
      {fragment && (
        <>
          <FragmentQuote fragment={fragment} />
          <fieldset className="side-by-side" aria-label="Accept it">
            <Choice name="way" label="As a new entry" checked={!updates} onChange={() => set({ way: "add" })} />
            <Choice name="way" label="Into an existing one" checked={updates} onChange={() => set({ way: "update" })} />
          </fieldset>
          {updates && <EntryPicker legend="Entry" pickedId={targetId} onPick={(id) => set({ target: String(id) })} />}
        </>
      )}
      <Field label="Rule" hint="Condition → what to do or expect. A hyphen and > make the arrow.">
        {(control) => (
          <textarea {...control} {...bind("title", target?.title)} rows={2} required onKeyDown={submitOnControlEnter} />
        )}
      </Field>
      <Field label="Text" hint="An agent reads this before it acts on the rule.">
        {(control) => <textarea {...control} {...text} rows={4} required onKeyDown={submitOnControlEnter} />}
      </Field>
      {!updates && (
        <Field label="Kind">
          {(control) => (
            <select {...control} {...kind}>
              <Options of={kinds} />
            </select>
          )}
        </Field>
      )}
      <Field label="Keywords" hint="Optional. Error texts, paths and synonyms, with commas between.">
        {(control) => <input {...control} {...bind("keywords", target?.keywords.join(", "))} {...verbatim} />}
      </Field>
      {!fragment && (
        <Field
          label={entry ? "More evidence" : "Evidence"}
          hint="A commit, a test, a file and line, or an error's text."
        >
          {(control) => <input {...control} {...bind("evidence")} {...verbatim} required={!entry} />}
        </Field>
      )}
      {target?.dispute && (
        <Field label="What settles the dispute" hint="The evidence. Left empty, the entry stays disputed.">
          {(control) => <input {...control} {...bind("resolves")} {...verbatim} />}
        </Field>
      )}
    </CurationForm>
  );
}
