import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { attentionQuery } from "../api/queries";

/** Names the tab after the page, behind the number of things that wait on a person. */
export function useTitle(page?: string) {
  const waiting = useQuery(attentionQuery).data?.length;
  useEffect(() => {
    document.title = `${waiting ? `(${waiting}) ` : ""}${page ? `${page} · ` : ""}Belay`;
  }, [page, waiting]);
}
