/** A session's title, or the start of its id where its tool gave it none. */
export const SessionTitle = ({ title, session_id }: { title: string; session_id: string }) =>
  title ? (
    <span title={title}>{title}</span>
  ) : (
    <>
      Session <span class="mono muted">{session_id.slice(0, 8)}</span>
    </>
  );
