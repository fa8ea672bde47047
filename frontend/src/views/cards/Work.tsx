import { useQuery } from "@tanstack/react-query";
import { Suspense } from "react";
import type { Card, CardDetail } from "../../api/types";
import { DiffView } from "../../diff/DiffView";
import { PlainText } from "../../reader/PlainText";
import { Prose } from "../../reader/Prose";
import { inert } from "../../reader/text";
import { Failure } from "../../ui/Failure";
import { hasWorktree } from "./card";
import { Drawer } from "./Drawer";
import { Log } from "./Log";
import { cardDiffQuery, reviewQuery } from "./queries";

/** What a card was asked, and what it has made. What matters at its present step is open. */
export function Work({ card }: { card: CardDetail }) {
  const { data: review, error } = useQuery(reviewQuery(card));
  const inReview = card.actions.includes("approve");
  return (
    <>
      <Failure error={error} />
      <Drawer title="Task" opens={card.leg === 0 || card.task !== card.title}>
        <PlainText text={card.task} />
      </Drawer>
      {review?.artifacts.map(({ station, name, text, at, open }) => (
        <Drawer key={`${station} ${at}`} title={name} note={`from ${station}`} opens={open}>
          <Rendered text={text} />
        </Drawer>
      ))}
      {review?.test && (
        <Drawer
          title="Test"
          note={
            <span className="state" data-tone={review.test_passed ? "good" : "bad"}>
              {review.test_passed ? "Passed" : "Failed"}
            </span>
          }
          opens={inReview || !review.test_passed}
        >
          <pre className="output">{inert(`$ ${review.test}\n${review.test_tail ?? ""}`)}</pre>
        </Drawer>
      )}
      {(hasWorktree(card) || card.landing) && (
        <Drawer title="Changes" opens={inReview}>
          <CardDiff card={card} />
        </Drawer>
      )}
      {review?.bundle && (
        <Drawer title="Bundle" note="what the next leg is told">
          <Rendered text={review.bundle} />
        </Drawer>
      )}
      {card.leg > 0 && (
        <Drawer title="Log" opens={!inReview}>
          <Log card={card} />
        </Drawer>
      )}
    </>
  );
}

function Rendered({ text }: { text: string }) {
  return (
    <Suspense fallback={<PlainText text={text} />}>
      <Prose text={text} />
    </Suspense>
  );
}

function CardDiff({ card }: { card: Card }) {
  return <DiffView query={useQuery(cardDiffQuery(card))} />;
}
