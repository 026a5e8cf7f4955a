interface Props {
  sessionId: string;
  /** The scrubber's moment in RFC 3339, or undefined for the present. */
  at?: string;
}

export const Insights = ({ sessionId }: Props) => <p>{sessionId}</p>;
