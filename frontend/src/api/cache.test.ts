import { InfiniteQueryObserver } from "@tanstack/react-query";
import { expect, onTestFinished, test } from "vitest";
import { cache, refresh } from "./cache";

const turn = () => new Promise((resolve) => setTimeout(resolve));

/** A list on the page. Its daemon reads the state when it is asked, and answers when it is told to. */
async function openList() {
  const daemon = { state: "old", unanswered: [] as (() => void)[] };
  const list = new InfiniteQueryObserver(cache, {
    queryKey: ["list"],
    queryFn: () => {
      const read = daemon.state;
      return new Promise<string>((resolve) => daemon.unanswered.push(() => resolve(read)));
    },
    initialPageParam: 0,
    getNextPageParam: (_, pages) => pages.length,
    meta: { topics: ["card"] },
  });
  onTestFinished(list.subscribe(() => {}));
  onTestFinished(() => cache.clear());
  const answer = async () => {
    await turn();
    daemon.unanswered.shift()?.();
    await turn();
  };
  const answerAll = async () => {
    do await answer();
    while (daemon.unanswered.length > 0);
  };
  await answer();
  return { daemon, list, answer, answerAll, pages: () => list.getCurrentResult().data?.pages };
}

test("events that come faster than answers hold up no answer, and share the next request", async () => {
  const { daemon, answer, pages } = await openList();
  for (const state of ["first", "second", "third"]) {
    daemon.state = state;
    void refresh("card");
    await turn();
  }
  await answer();
  expect(pages()).toEqual(["first"]);
  await answer();
  expect(pages()).toEqual(["third"]);
  expect(daemon.unanswered).toEqual([]);
});

test("a refresh returns with the change, though the change's own event follows it", async () => {
  const { daemon, answerAll, pages } = await openList();
  daemon.state = "new";
  const shown = refresh("card").then(pages);
  await turn();
  void refresh("card");
  await answerAll();
  expect(await shown).toEqual(["new"]);
});

test.each(["before", "after"])("neither is lost when Show more is chosen just %s an event", async (when) => {
  const { daemon, list, answerAll, pages } = await openList();
  daemon.state = "new";
  if (when === "before") void list.fetchNextPage();
  void refresh("card");
  await turn();
  if (when === "after") void list.fetchNextPage();
  await answerAll();
  expect(pages()).toEqual(["new", "new"]);
});
