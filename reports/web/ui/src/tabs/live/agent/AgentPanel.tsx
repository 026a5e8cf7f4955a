interface Props {
  sessionId: string;
  /** Empty for the main thread. */
  agentId: string;
  /** The scrubber's moment in RFC 3339, or undefined for the present. */
  at?: string;
}

/** The contents of the panel beside a session's views. The frame draws its title and its close button. */
export const AgentPanel = ({ agentId }: Props) => <p>{agentId}</p>;
