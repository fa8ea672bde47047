import { useLayoutEffect, useRef, useState } from "react";

/** In pixels. Far down a long text, positions are no more exact than this. */
const slack = 4;

/**
 * Keeps a scrolling box at its end, or, once the person has left the end, on what they are reading. The browser's own
 * anchoring does neither at the very top, nor in every web view.
 */
export function usePlace() {
  const ref = useRef<HTMLDivElement>(null);
  const [away, setAway] = useState(false);

  useLayoutEffect(() => {
    const box = ref.current as HTMLDivElement;
    const content = box.firstElementChild as HTMLElement;
    const offsetOf = (element: Element) => element.getBoundingClientRect().top - content.getBoundingClientRect().top;
    const gap = () => box.scrollHeight - box.clientHeight - box.scrollTop;
    let pinned = true;
    let top = 0;
    let height = 0;
    let anchors: [Element, number][] = [];

    const keep = () => {
      const rose = box.scrollTop < top;
      const atEnd = gap() <= slack;
      // Whoever scrolled to the end as it was meant the end.
      const reachedEnd = box.scrollTop > top && box.scrollTop + box.clientHeight >= height - slack;
      // Content that changes size moves the box too.
      const leftEnd = rose && !atEnd && box.scrollHeight === height;
      if (reachedEnd || (pinned && !leftEnd)) {
        if (!atEnd) box.scrollTop = box.scrollHeight;
      } else {
        const anchor = anchors.find(([element]) => element.isConnected);
        const shift = anchor ? offsetOf(anchor[0]) - anchor[1] : 0;
        // Content that shrank has already pulled the box up.
        if (Math.abs(shift) >= 1) box.scrollTop = (rose && atEnd ? top : box.scrollTop) + shift;
      }
      top = box.scrollTop;
      height = box.scrollHeight;
      pinned = gap() <= slack;
      setAway(gap() > 80);
      // A spare stands in for an entry that goes, as a result does when its call is loaded.
      const candidates = [...content.querySelectorAll(".entry, .chunk")];
      let [first, last] = [0, candidates.length - 1];
      while (first < last) {
        const middle = Math.ceil((first + last) / 2);
        if (offsetOf(candidates[middle] as Element) <= top) first = middle;
        else last = middle - 1;
      }
      anchors = candidates.slice(first, first + 20).map((element) => [element, offsetOf(element)]);
    };

    const listening = new AbortController();
    const { signal } = listening;
    box.addEventListener("scroll", keep, { signal });
    // What the person opens is read from its start.
    box.addEventListener(
      "toggle",
      ({ newState }) => {
        if (newState === "open") pinned = false;
      },
      { signal, capture: true },
    );
    const sizes = new ResizeObserver(keep);
    sizes.observe(box);
    sizes.observe(content);
    // A text that is drawn again may shrink and grow back within one frame.
    const changes = new MutationObserver(keep);
    changes.observe(content, { childList: true, subtree: true });
    keep();
    return () => {
      listening.abort();
      sizes.disconnect();
      changes.disconnect();
    };
  }, []);

  const toEnd = () => {
    ref.current?.focus({ preventScroll: true });
    ref.current?.scrollTo({ top: ref.current.scrollHeight });
  };
  return { ref, away, toEnd };
}
