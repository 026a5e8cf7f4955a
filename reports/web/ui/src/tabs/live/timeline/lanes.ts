import { type Agent, endOf, type TraceEvent } from "../trace";

const maxLanes = 4;

/** A call, in one of the lanes that the calls overlapping with it share. */
export interface Bar {
  call: TraceEvent;
  lane: number;
  lanes: number;
}

/** Stacks one agent's calls, which are in order. Past four at once, they overlap. */
export function stack(calls: readonly TraceEvent[]): Bar[] {
  const bars: Bar[] = [];
  let group: Bar[] = [];
  let ends: number[] = [];
  for (const call of calls) {
    if (ends.every((end) => end <= call.at_ms)) [group, ends] = [[], []];
    const free = ends.findIndex((end) => end <= call.at_ms);
    const lane = free >= 0 ? free : Math.min(ends.length, maxLanes - 1);
    if (lane === ends.length) for (const bar of group) bar.lanes = lane + 1;
    ends[lane] = Math.max(ends[lane] ?? 0, endOf(call));
    const bar = { call, lane, lanes: ends.length };
    bars.push(bar);
    group.push(bar);
  }
  return bars;
}

/** Siblings whose lives overlap, with the rows that they and their subagents take. */
export interface Parallel {
  size: number;
  depth: number;
  firstRow: number;
  lastRow: number;
}

/** Finds the groups of parallel agents among rows, which are depth first. */
export function parallelGroups(rows: readonly { agent: Agent; startedAt: number; lastAt: number }[]): Parallel[] {
  const groups: Parallel[] = [];
  const open: (Parallel & { until: number })[] = []; // by depth
  rows.forEach(({ agent: { depth }, startedAt, lastAt }, row) => {
    open.length = depth + 1;
    let group = open[depth];
    if (!group || startedAt > group.until) {
      group = open[depth] = { size: 0, depth, firstRow: row, lastRow: row, until: lastAt };
      groups.push(group);
    }
    group.size++;
    group.until = Math.max(group.until, lastAt);
    for (const outer of open) if (outer) outer.lastRow = row;
  });
  return groups.filter(({ size }) => size > 1);
}
