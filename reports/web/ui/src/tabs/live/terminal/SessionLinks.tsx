/** The links at the right of a session's title: its feed, and a page to share. */
export const SessionLinks = (_: { sessionId: string }) => null;
