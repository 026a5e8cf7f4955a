import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

/** What a figure means, and how it is worked out or where it comes from. */
export interface Explanation {
  definition: string;
  formula: string;
}

/** Attributes that make an element explain itself on hover or focus. */
export const hint = (definition: string, formula?: string) => ({
  "data-hint": definition,
  "data-formula": formula,
  "aria-description": formula ? `${definition} ${formula}` : definition,
});

const gap = 8;

/** The page's one tooltip. It lies outside the tables, whose scrolling would clip it. */
export function HintLayer() {
  const [target, setTarget] = useState<HTMLElement | null>(null);
  const tip = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const show = (event: Event) => setTarget((event.target as Element).closest<HTMLElement>("[data-hint]"));
    addEventListener("pointerover", show);
    addEventListener("focusin", show);
    addEventListener("hashchange", () => setTarget(null));
    addEventListener("keydown", (event) => event.key === "Escape" && setTarget(null));
  }, []);

  useLayoutEffect(() => {
    const place = () => {
      if (!target || !tip.current) return;
      const { left, width, top, bottom } = target.getBoundingClientRect();
      const { offsetWidth, offsetHeight, style } = tip.current;
      const rightmost = document.documentElement.clientWidth - offsetWidth - gap;
      style.left = `${Math.max(gap, Math.min(left + (width - offsetWidth) / 2, rightmost))}px`;
      style.top = `${bottom + gap + offsetHeight < innerHeight ? bottom + gap : top - gap - offsetHeight}px`;
    };
    place();
    addEventListener("scroll", place, true);
    return () => removeEventListener("scroll", place, true);
  }, [target]);

  return (
    target && (
      <div ref={tip} class="hint" role="tooltip">
        {target.dataset.hint}
        {target.dataset.formula && <div class="formula">{target.dataset.formula}</div>}
      </div>
    )
  );
}
