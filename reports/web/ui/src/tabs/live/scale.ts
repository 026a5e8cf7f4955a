import { countUpTo, type TraceEvent } from "./trace";

/** A pause longer than this is cut short, so that work is not lost among hours of nothing. */
const minPauseMs = 2 * 60_000;
const maxCallMs = 30 * 60_000;

/** A stretch of work, with where it begins on the axis, in milliseconds. */
interface Stretch {
  from: number;
  to: number;
  offset: number;
}

/** The axis of the scrubber and the timeline. A place on it runs from 0 to 1. */
export class TimeScale {
  readonly stretches: Stretch[] = [];
  /** In milliseconds, with pauses cut. */
  readonly length: number;
  readonly #pause: number;

  /** Events are in order. */
  constructor(events: readonly TraceEvent[]) {
    const include = (from: number, to: number) => {
      const last = this.stretches.at(-1);
      if (last && from - last.to <= minPauseMs) last.to = Math.max(last.to, to);
      else this.stretches.push({ from, to, offset: 0 });
    };
    let end = -Infinity;
    for (const { at_ms, duration_ms = 0 } of events) {
      include(at_ms, at_ms + Math.min(duration_ms, maxCallMs));
      end = Math.max(end, at_ms + duration_ms);
    }
    if (events.length) include(end, end);
    else include(0, 0);

    const work = this.stretches.reduce((sum, { from, to }) => sum + to - from, 0);
    this.#pause = Math.min(minPauseMs, Math.ceil(1 + work * Math.min(0.03, 0.25 / this.stretches.length)));
    let offset = 0;
    for (const stretch of this.stretches) {
      stretch.offset = offset;
      offset += stretch.to - stretch.from + this.#pause;
    }
    this.length = Math.max(1, offset - this.#pause);
  }

  placeOf(time: number): number {
    const [{ from, to, offset }, next] = this.#around(time, (stretch) => stretch.from);
    const inPause = time > to && next ? (this.#pause * (time - to)) / (next.from - to) : 0;
    return (offset + Math.max(0, Math.min(time, to) - from) + inPause) / this.length;
  }

  timeAt(place: number): number {
    const along = Math.max(0, place) * this.length;
    const [{ from, to, offset }, next] = this.#around(along, (stretch) => stretch.offset);
    const beyond = along - offset - (to - from);
    return Math.round(beyond > 0 ? to + (next ? ((next.from - to) * beyond) / this.#pause : 0) : to + beyond);
  }

  #around(value: number, measure: (stretch: Stretch) => number): [Stretch, Stretch | undefined] {
    const index = Math.max(0, countUpTo(this.stretches, value, measure) - 1);
    return [this.stretches[index] as Stretch, this.stretches[index + 1]];
  }
}
