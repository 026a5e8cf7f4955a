/** A thin bar, filled to a share between 0 and 1. */
export const Meter = ({ share, colour }: { share: number; colour?: string }) => (
  <span class="meter" aria-hidden="true">
    <i style={{ width: `${Math.min(share || 0, 1) * 100}%`, background: colour }} />
  </span>
);
