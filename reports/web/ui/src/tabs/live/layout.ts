import type { Agent } from "./trace";

/** An agent's cell in a grid whose columns are depths. */
export interface Place {
  agent: Agent;
  column: number;
  row: number;
  parent?: Place;
}

/** With more subagents than this, those that have none of their own share rows. */
const maxUnpacked = 8;

/** Lays out agents, which are depth first, from left to right, sharing rows up to the given number of columns. */
export function layOut(agents: readonly Agent[], columns: number) {
  const children = new Map(agents.map(({ agent_id }) => [agent_id, [] as Agent[]]));
  for (const agent of agents.slice(1)) children.get(agent.parent_agent_id)?.push(agent);
  const places: Place[] = [];
  let rows = 0;

  const place = (agent: Agent, parent?: Place) => {
    const own: Place = { agent, column: agent.depth, row: rows, parent };
    const below = children.get(agent.agent_id) ?? [];
    places.push(own);
    let leaf: Place | undefined;
    for (const child of below) {
      if (below.length <= maxUnpacked || children.get(child.agent_id)?.length) {
        place(child, own);
        leaf = undefined;
        continue;
      }
      const cell =
        leaf && leaf.column + 1 < columns
          ? { column: leaf.column + 1, row: leaf.row }
          : { column: child.depth, row: rows++ };
      leaf = { agent: child, parent: own, ...cell };
      places.push(leaf);
    }
    // Beside the middle of its subagents, unless that is far down.
    if (below.length) own.row += Math.min((rows - 1 - own.row) / 2, 2);
    else rows++;
  };
  if (agents[0]) place(agents[0]);
  return { places, rows, columns: places.reduce((most, { column }) => Math.max(most, column + 1), 1) };
}

/** The sizes of a node, and the distances from one to the next. */
export interface Grid {
  width: number;
  height: number;
  stepX: number;
  stepY: number;
}

/** The SVG path to a place from its parent. One that shares a row is reached over the nodes before it. */
export function edgePath({ agent, column, row, parent }: Place, { width, height, stepX, stepY }: Grid): string {
  if (!parent) return "";
  const [fromX, fromY] = [parent.column * stepX + width, parent.row * stepY + height / 2];
  const trunk = fromX + (stepX - width) / 2;
  const isFirst = column === agent.depth;
  const y = row * stepY + (isFirst ? height / 2 : (height - stepY) / 2);
  const radius = Math.min(8, (stepX - width) / 2, Math.abs(y - fromY) / 2);
  const bend = Math.sign(y - fromY) * radius;
  const drop = (stepY - height) / 2;
  const end = isFirst ? `H${column * stepX}` : `H${column * stepX + width / 2 - drop}q${drop} 0 ${drop} ${drop}`;
  return `M${fromX} ${fromY}H${trunk - radius}q${radius} 0 ${radius} ${bend}V${y - bend}q0 ${bend} ${radius} ${bend}${end}`;
}
