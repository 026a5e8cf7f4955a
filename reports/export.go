package reports

import (
	"context"

	"observer/queries"
	"observer/reports/table"
)

// ExportTables are the tables that can be exported.
var ExportTables = []string{"turns", "sessions", "actions"}

// An Export is one table of the selected history, with the total of its turns.
type Export struct {
	Table table.Table
	Cost  *Cost
}

// Export returns one of the [ExportTables]. Its rows stream, and can be read once.
func (s Source) Export(ctx context.Context, selection queries.Selection, name string) (export Export, err error) {
	err = s.db.Read(ctx, selection, func(snapshot *queries.Snapshot) error {
		if export.Cost, err = ReadCost(ctx, snapshot, selection, "tool"); err != nil {
			return err
		}
		export.Table, err = exportTable(ctx, snapshot, name)
		return err
	})
	return export, err
}

func exportTable(ctx context.Context, snapshot *queries.Snapshot, name string) (table.Table, error) {
	stream, err := snapshot.Stream(ctx, "export_"+name, nil)
	if err != nil {
		return table.Table{}, err
	}
	t := titled(streamed(ctx, name, stream), titleOf(name))
	for i := range t.Columns {
		if name == "turns" && t.Columns[i].Kind == table.USD {
			t.Columns[i].Kind = table.Rate // many turns cost less than a cent
		}
	}
	return t, nil
}
