import { useMutation, useQuery } from "@tanstack/react-query";
import { type SubmitEvent, useState } from "react";
import { refresh } from "../../api/cache";
import { answer, api } from "../../api/client";
import type { PromptTemplate } from "../../api/types";
import { Button } from "../../ui/Button";
import { Failure } from "../../ui/Failure";
import { Loaded } from "../../ui/Loaded";
import { Section } from "../../ui/Section";
import { Sentence } from "../../ui/Sentence";
import { titled } from "./card";
import { Frame } from "./Frame";
import { promptsQuery } from "./queries";

const asCode = (placeholder: string) => `\`{{${placeholder}}}\``;

export function PromptsPage() {
  return (
    <Frame>
      <Loaded query={useQuery(promptsQuery)}>
        {(templates) => templates.map((template) => <Prompt key={template.name} template={template} />)}
      </Loaded>
    </Frame>
  );
}

function Prompt({ template }: { template: PromptTemplate }) {
  const [draft, setDraft] = useState<string>();
  const text = draft ?? template.text;
  const save = useMutation({
    mutationFn: async (sent: string) => {
      const params = { path: { template: template.name } };
      await answer(
        sent === template.default
          ? api.DELETE("/api/v1/prompts/{template}", { params })
          : api.PUT("/api/v1/prompts/{template}", { params, body: { text: sent } }),
      );
      await refresh("prompt");
    },
    onSuccess: (_, sent) => setDraft((latest) => (latest === sent ? undefined : latest)),
  });
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    save.mutate(text);
  };
  return (
    <Section
      title={titled(template.name)}
      action={template.edited && <span className="tag">Edited</span>}
      note={
        <Sentence
          text={`What this station asks of its model. It may use ${template.placeholders?.map(asCode).join(", ")}.`}
        />
      }
    >
      <form className="stack" onSubmit={submit}>
        <textarea
          className="prompt-text"
          aria-label={`Prompt of ${template.name}`}
          rows={12}
          value={text}
          onChange={({ target }) => setDraft(target.value)}
        />
        <Failure error={save.error} />
        <div className="actions">
          <Button type="submit" busy={save.isPending}>
            Save
          </Button>
          <Button look="quiet" onClick={() => setDraft(template.default)}>
            Use the default
          </Button>
          <small role="status">{text !== template.text ? "Not saved" : save.isSuccess && "Saved"}</small>
        </div>
      </form>
    </Section>
  );
}
