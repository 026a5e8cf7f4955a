import { useLayoutEffect, useState } from "preact/hooks";
import { type ApiError, type Result, request } from "../../lib/api";
import { followRevisions } from "../../lib/live";
import { type Params, queryString } from "../../lib/route";
import { inOrder, type Trace, type Update, updated } from "./trace";

/** Keeps a session's trace up to date. After the first answer it asks only for what is new. */
export function useTrace(id: string): Result<Trace> {
  const [result, setResult] = useState<Result<Trace>>({});

  useLayoutEffect(() => {
    let trace: Trace | undefined;

    const read = async (signal: AbortSignal) => {
      const get = async <T>(params: Params): Promise<T> =>
        (await request(`trace${queryString({ id, ...params })}`, { signal })).json();

      // A session has no title until its first prompt, and only a whole trace brings one.
      const next = trace?.session.title && updated(trace, await get<Update>({ after: trace.cursor }));
      if (next) return next;
      const whole = await get<Trace>({});
      return { ...whole, events: inOrder(whole.events) };
    };
    return followRevisions(async (signal) => {
      let error: ApiError | undefined;
      try {
        trace = await read(signal);
      } catch (failure) {
        error = failure as ApiError;
      }
      if (!signal.aborted) setResult({ data: trace, error });
    });
  }, [id]);
  return result;
}
