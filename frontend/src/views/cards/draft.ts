import { unquoted } from "../../agents/draft";
import type { ChainLink, NewCard } from "../../api/types";
import { entries } from "./card";

export const blank = {
  task: "",
  pipeline: "build",
  leases: "",
  priority: "",
  after: "",
  test: "",
  approve: false,
  pr: false,
  edit: false,
};

/** What a person has put into the New card form. The repository and the chain have defaults that are fetched. */
export type Draft = typeof blank & { repo?: string; chain?: ChainLink[] };

export function toRequest({ repo, task, chain, pipeline, leases, priority, after, test, ...ticks }: Draft): NewCard {
  return {
    repo: unquoted(repo ?? "") || undefined,
    task: task.trim() || undefined,
    chain: chain && [JSON.stringify(chain)],
    pipeline,
    leases: entries(leases),
    priority: Number(priority),
    after: after.match(/[^\s,]+/g)?.map(cardNumber),
    test: test.trim(),
    ...ticks,
  };
}

function cardNumber(text: string): number {
  if (!/^#?\d{1,15}$/.test(text)) throw new Error(`“${text}” is not a card's number. Under After, write such as 3, 7.`);
  return Number(text.replace("#", ""));
}
