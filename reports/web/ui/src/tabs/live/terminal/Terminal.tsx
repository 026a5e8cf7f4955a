export const Terminal = ({ sessionId }: { sessionId: string }) => <p>{sessionId}</p>;
