import "./search.css";
import { useLayoutEffect, useState } from "preact/hooks";
import { Icon } from "../components/Icon";
import { magnifier, Palette } from "./Palette";

function isShortcut({ key, ctrlKey, metaKey, target }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey) return key === "k";
  return key === "/" && !(target instanceof Element && target.matches("input, textarea"));
}

/** The search button and its palette, which the shell puts above the tabs. */
export function Search() {
  const [isOpen, setOpen] = useState(false);

  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (!isShortcut(event)) return;
      event.preventDefault();
      setOpen(true);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  return (
    <>
      <button
        type="button"
        class="search-button"
        aria-label="Search"
        aria-keyshortcuts="/ Control+K Meta+K"
        onClick={() => setOpen(true)}
      >
        <Icon path={magnifier} />
        Search
        <kbd>/</kbd>
      </button>
      {isOpen && <Palette onClose={() => setOpen(false)} />}
    </>
  );
}
