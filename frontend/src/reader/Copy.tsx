import { useMutation } from "@tanstack/react-query";
import { Button } from "../ui/Button";
import { inert } from "./text";

export function Copy({ text, what }: { text: string; what: string }) {
  const copy = useMutation({
    mutationFn: () => navigator.clipboard.writeText(inert(text)),
    onSettled: (): void => void setTimeout(copy.reset, 2000),
  });
  return (
    <Button look="quiet" aria-live="polite" onClick={() => copy.mutate()}>
      {copy.isSuccess ? "Copied" : copy.isError ? "Could not copy" : "Copy"}
      <span className="visually-hidden"> {what}</span>
    </Button>
  );
}
