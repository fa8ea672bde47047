import { useEffect, useRef, useState } from "react";

/** Whether an element of the transcript has come within a screen of being seen. A new `watch` asks afresh. */
export function useNear(watch: string) {
  const ref = useRef<HTMLDivElement>(null);
  const [nearFor, setNearFor] = useState<string>();
  useEffect(() => {
    const element = ref.current as HTMLDivElement;
    const observer = new IntersectionObserver((changes) => changes.at(-1)?.isIntersecting && setNearFor(watch), {
      root: element.closest(".transcript"),
      rootMargin: "100% 0px",
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [watch]);
  return [ref, nearFor === watch] as const;
}
