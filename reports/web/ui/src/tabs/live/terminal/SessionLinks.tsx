import { queryString } from "../../../lib/route";

/** The links under a session's title: its feed, and a page to share. */
export function SessionLinks({ sessionId }: { sessionId: string }) {
  const query = queryString({ id: sessionId });
  return (
    <>
      <a href={`/feed${query}`} target="_blank" rel="noopener" title="Follow the transcript in a new tab">
        Feed
      </a>
      <a href={`/api/session.html${query}`} download title="One scrubbed page, to share">
        Download page
      </a>
    </>
  );
}
