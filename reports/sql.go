package reports

import (
	"context"

	"observer/queries"
	"observer/reports/table"
)

// SQL runs a user's select over the documented views, with no access to any
// other file. The source cannot be used again afterwards.
func (s Source) SQL(ctx context.Context, selection queries.Selection, query string) (result table.Table, err error) {
	err = s.db.Read(ctx, selection, func(snapshot *queries.Snapshot) error {
		stream, err := snapshot.Adhoc(ctx, query)
		if err == nil {
			result = streamed(ctx, "result", stream)
		}
		return err
	})
	return result, err
}
