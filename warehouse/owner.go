package warehouse

import (
	"context"
	"database/sql"
	"time"
)

// An Owner says whose the work is that a store reads from logs, as against what it imports.
type Owner struct {
	Team, User string
	Machine    string              // if empty, Host with the start of the machine's id
	Host       string              // as it is now; the store keeps the one of its first export
	Accounts   map[string][]string // the folders of logs that each stands for
}

// Owner returns what the store was opened with.
func (s *Store) Owner() Owner { return s.options.Owner }

// revisionEpoch is where revisions count seconds from, which keeps them in 32 bits until 2088.
var revisionEpoch = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)

// NextRevision returns the machine's id, and a number for an export that is higher than
// any before. It follows the clock, so that this holds after a backup is restored too.
// With newMachine, the store first takes another id.
func (s *Store) NextRevision(ctx context.Context, now time.Time, newMachine bool) (machine uint64, revision int32, err error) {
	const next = `
		update identity set
			machine_id = if($renew, hash(uuid()), machine_id), host = if($renew or host is null, $host, host),
			revision = greatest(revision + 1, $seconds)
		returning machine_id, revision`
	err = s.write(ctx, func(h *hold) error {
		if newMachine { // the files of its old id were passed over as its own, and are now another's
			if _, err := h.conn.ExecContext(ctx, "delete from dataset_files"); err != nil {
				return err
			}
		}
		return h.conn.QueryRowContext(ctx, next, sql.Named("renew", newMachine), sql.Named("host", s.options.Owner.Host),
			sql.Named("seconds", int64(now.Sub(revisionEpoch).Seconds()))).Scan(&machine, &revision)
	})
	return machine, revision, err
}
