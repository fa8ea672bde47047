import { navigate, useSearch } from "wouter/use-browser-location";

function setParams(params: ConstructorParameters<typeof URLSearchParams>[0], options?: { replace: boolean }) {
  const search = new URLSearchParams(params).toString();
  navigate(location.pathname + (search && `?${search}`), options);
}

/** The router's own decodes twice, which spoils a % in a value. */
export const useSearchParams = () => [new URLSearchParams(useSearch()), setParams] as const;
