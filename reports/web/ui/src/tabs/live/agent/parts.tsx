// How the panel, the insights and a diff show agents, calls and times.

import "./agent.css";
import { kindColour, within } from "../../../components/calls";
import { Swatch } from "../../../components/Name";
import { duration } from "../../../lib/format";
import { agentName } from "../trace";
import type { WorkAgent, WorkCall } from "./types";

/** An agent's type, and after it its task. */
export const AgentLabel = ({ agent }: { agent: WorkAgent }) => (
  <span title={agent.description}>
    {agentName(agent)} <span class="muted">{agent.description}</span>
  </span>
);

export const CallLabel = ({ call, project }: { call: WorkCall; project: string }) => (
  <span class="call-label" title={call.target}>
    <Swatch colour={kindColour(call.kind)} />
    {call.name} <span class="mono muted">{within(project, call.target)}</span>
  </span>
);

export const unknown = <span class="muted">unknown</span>;

export const timeOf = (ms: number | null | undefined) => (typeof ms === "number" ? duration(ms) : unknown);
