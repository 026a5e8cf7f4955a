import type { FunctionComponent } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { ApiError } from "../lib/api";
import { Load } from "./States";

/** A component whose code is fetched when it is first shown. */
export function deferred<P extends object>(load: () => Promise<FunctionComponent<P>>): FunctionComponent<P> {
  let Loaded: FunctionComponent<P> | undefined;
  return (props) => {
    const [{ error }, settle] = useState<{ error?: ApiError }>({});
    useLayoutEffect(() => {
      if (Loaded) return;
      load().then(
        (component) => {
          Loaded = component;
          settle({});
        },
        () => settle({ error: new ApiError(0, "This part of the page did not arrive. Reload the page.") }),
      );
    }, []);
    return Loaded ? <Loaded {...props} /> : <Load result={{ error }}>{() => null}</Load>;
  };
}
