package ingest

import "time"

const (
	// Commits take up at most a quarter of the time, and reading one document or
	// database over and over at most a tenth.
	commitSlowdown = 4
	rereadSlowdown = 10

	maxCommitCharge = 500 * time.Millisecond
	maxRereadWait   = time.Minute

	// paceCredit is the debt that is let pass, so that a short burst is not slowed.
	paceCredit = 3 * time.Second

	maxSinkRetryWait = 15 * time.Second
	maxLogRetryWait  = 5 * time.Minute
)

// A pace spaces out work: each piece adds to a debt that time pays off.
type pace struct{ paidAt time.Time }

func (p *pace) charge(debt time.Duration) {
	p.paidAt = time.Now().Add(max(0, time.Until(p.paidAt)) + debt)
}

// next returns when the next piece may start.
func (p *pace) next() time.Time { return p.paidAt.Add(-paceCredit) }

// A backoff spaces out the attempts at something that keeps failing.
type backoff struct {
	wait time.Duration
	next time.Time
}

func (b *backoff) fail(limit time.Duration) {
	b.wait = min(max(2*b.wait, pollInterval/2), limit)
	b.next = time.Now().Add(b.wait)
}
