import { useQuery } from "@tanstack/react-query";
import { messagesQuery } from "../api/queries";

/** One agent's open messages. Every agent shares one request. */
export const useOpenMessages = (name: string) =>
  useQuery({ ...messagesQuery(), select: (all) => all.filter(({ to }) => to === name) }).data ?? [];
