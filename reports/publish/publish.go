// Package publish writes this machine's usage to a dataset that other machines import.
package publish

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"observer/internal/atomicfile"
	"observer/internal/dataset"
	"observer/internal/number"
	"observer/queries"
	"observer/reports"
)

// Options say where and how a machine's history is shared.
type Options struct {
	Dir        string
	Now        time.Time
	NewMachine bool // whether to take another identity first
}

// A Result is what an export to a dataset did.
type Result struct {
	Machine            string
	Written, Unchanged int // files
	Turns              int64
}

// ErrTwin says that a dataset has calls under this machine's id that its store lacks.
var ErrTwin = errors.New("this store is a copy of another machine's, or an older backup")

// Dataset brings this machine's files in a dataset up to date with the selected part of its
// own history. docs/dataset.md defines them. Each is replaced in one step, if it differs.
func Dataset(ctx context.Context, s reports.Source, selection queries.Selection, opts Options) (Result, error) {
	end, err := s.DB().Store.BeginScan(ctx) // so that revisions are written in order
	if err != nil {
		return Result{}, err
	}
	defer end()
	machine, revision, err := s.DB().Store.NextRevision(ctx, opts.Now, opts.NewMachine)
	if err != nil {
		return Result{}, err
	}
	w := writer{dir: opts.Dir, machineID: dataset.MachineID(machine), revision: revision, streams: make(map[string]*queries.Stream)}
	if err := s.DB().ReadOwn(ctx, selection, func(snapshot *queries.Snapshot) error { return w.collect(ctx, snapshot) }); err != nil {
		return Result{}, err
	}
	var changes []change
	for _, table := range dataset.Tables() {
		some, err := w.plan(ctx, table)
		if err != nil {
			return Result{}, err
		}
		changes = append(changes, some...)
	}
	for _, c := range changes {
		if err := w.apply(ctx, c); err != nil {
			return w.Result, err
		}
	}
	return w.Result, nil
}

type writer struct {
	Result
	dir, machineID string
	revision       int32
	streams        map[string]*queries.Stream // by table, and "keys"
}

// collect copies the rows aside, so that nobody waits for the store while a slow folder is written to.
func (w *writer) collect(ctx context.Context, snapshot *queries.Snapshot) error {
	names, err := queries.All[struct {
		Name string `json:"name"`
	}](ctx, snapshot, "dataset_machine", nil)
	if err != nil {
		return err
	}
	w.Machine = names[0].Name
	for _, table := range append(dataset.Tables(), "keys") {
		if w.streams[table], err = snapshot.Stream(ctx, "dataset_"+table, nil); err != nil {
			return err
		}
	}
	return nil
}

// A change is a file to write, and the paths that its month has so far.
type change struct {
	label dataset.Label
	old   []string
}

// plan returns the changes to a table. A month that has lost all its rows is written
// empty, since a reader keeps what it has of a file that is merely gone.
func (w *writer) plan(ctx context.Context, table string) (changes []change, err error) {
	parts, err := w.streams[table].Parts(ctx)
	if err != nil {
		return nil, err
	}
	written := dataset.Written(w.dir, table, w.machineID)
	months := slices.AppendSeq(slices.Collect(maps.Keys(parts)), maps.Keys(written))
	slices.Sort(months)
	for _, month := range slices.Compact(months) {
		if table == dataset.Turns {
			w.Turns += parts[month].Rows
		}
		c := change{old: written[month], label: dataset.Label{
			Table: table, MachineID: w.machineID, Month: month, Revision: w.revision, Rows: parts[month].Rows, Digest: parts[month].Digest,
		}}
		switch isCurrent, err := w.inspect(ctx, c); {
		case err != nil:
			return nil, err
		case isCurrent:
			w.Unchanged++
		default:
			changes = append(changes, c)
		}
	}
	return changes, nil
}

// inspect reports whether a change is needless, and refuses one that would lose calls.
func (w *writer) inspect(ctx context.Context, c change) (isCurrent bool, err error) {
	for _, path := range c.old {
		file, label, err := dataset.Read(path)
		switch {
		case err != nil: // writing it again mends it
		case label.Digest == c.label.Digest && len(c.old) == 1 && path == c.label.Path(w.dir, w.Machine):
			return true, nil
		case label.Table == dataset.Turns:
			lacking, err := w.streams["keys"].LacksCalls(ctx, file)
			if err != nil {
				return false, fmt.Errorf("read %s: %w", path, err)
			}
			if lacking > 0 {
				return false, fmt.Errorf("%s has %s that would be lost: %w", path, number.Counted(lacking, "call"), ErrTwin)
			}
		}
	}
	return false, nil
}

// apply writes a file, and then removes those that the machine wrote under earlier names.
func (w *writer) apply(ctx context.Context, c change) error {
	path := c.label.Path(w.dir, w.Machine)
	file, err := w.streams[c.label.Table].Parquet(ctx, queries.Stamp{MachineID: w.machineID, Month: c.label.Month, Revision: w.revision, Label: c.label.Text()})
	if err == nil {
		err = dataset.Seal(file)
	}
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o777) // the umask says who else may write
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	if err := atomicfile.WriteBytes(path, 0o644, file); err != nil {
		return err
	}
	w.Written++
	for _, old := range c.old {
		if old != path {
			err = errors.Join(err, dataset.Remove(old))
		}
	}
	return err
}
