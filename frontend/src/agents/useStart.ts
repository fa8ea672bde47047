import { useMutation } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { refresh } from "../api/cache";
import { answer, api } from "../api/client";
import { agentHref } from "./agent";
import { type Draft, toRequest } from "./draft";

/** Starts the agent that a form describes, and goes to its page. */
export function useStart(values: Required<Draft>, onStarted?: () => void) {
  const [, navigate] = useLocation();
  return useMutation({
    mutationFn: () => answer(api.POST("/api/v1/agents", { body: toRequest(values) })),
    onSuccess: async ({ name, warning, notice }) => {
      await refresh("agent");
      onStarted?.();
      navigate(agentHref(name), { state: { warning, notice } });
    },
  });
}
