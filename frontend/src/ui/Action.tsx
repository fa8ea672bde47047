import { useMutation } from "@tanstack/react-query";
import type { ComponentProps } from "react";
import { Button } from "./Button";
import { Failure } from "./Failure";
import { focusSectionOf } from "./Section";

type Props = ComponentProps<typeof Button> & {
  run: () => Promise<unknown>;
  /** Success takes the button off the page, so the focus must move. */
  vanishes?: boolean;
};

/** A button that asks the daemon for one thing, and shows a refusal beside itself. */
export function Action({ run, vanishes, ...button }: Props) {
  const act = useMutation({ mutationFn: run });
  return (
    <>
      <Button
        {...button}
        busy={act.isPending}
        onClick={({ currentTarget }) => {
          if (vanishes) focusSectionOf(currentTarget);
          act.mutate();
        }}
      />
      <Failure error={act.error} />
    </>
  );
}
