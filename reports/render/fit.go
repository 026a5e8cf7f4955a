package render

import (
	"slices"

	"observer/reports/table"
)

// How far text is shortened, in display columns.
const (
	roomyText = 32 // before a spare column is left out for its sake
	tightText = 10 // before the table gives way to records
	tightID   = 8
)

// fit returns the columns to show within width, narrowed as needed, or false
// when there is no such table.
func fit(all []column, width int) ([]column, bool) {
	if width <= 0 || tableWidth(all) <= width {
		return all, true
	}
	all = slices.Clone(all)
	for i, c := range all {
		if c.Kind == table.ID {
			all[i].idWidth = distinctPrefixWidth(c.cells)
		}
	}
	for {
		columns := slices.Clone(all)
		if narrow(columns, width, roomyText) {
			return columns, true
		}
		spare := sparest(all)
		if spare < 0 {
			return columns, narrow(columns, width, tightText) || narrowIDs(columns, width)
		}
		all = slices.Delete(all, spare, spare+1)
	}
}

// narrow cuts IDs to distinct prefixes and then text to textWidth, no further
// than it takes to fit width, and reports whether that was enough.
func narrow(columns []column, width, textWidth int) bool {
	return shrink(columns, width, func(c column) int {
		if c.Kind == table.ID {
			return max(c.idWidth, tightID)
		}
		return c.width
	}) || shrink(columns, width, func(c column) int {
		switch {
		case c.Kind == table.ID:
			return c.width
		case c.Kind.IsNumeric(): // a number means nothing without its heading
			return max(textWidth, displayWidth(c.heading))
		default:
			return textWidth
		}
	})
}

// narrowIDs is the last resort, at which IDs may cease to be distinct.
func narrowIDs(columns []column, width int) bool {
	return shrink(columns, width, func(c column) int {
		if c.Kind == table.ID {
			return tightID
		}
		return c.width
	})
}

// shrink takes from the widest column that is above its floor until the table
// fits width, and reports whether it does.
func shrink(columns []column, width int, floor func(column) int) bool {
	floors := make([]int, len(columns))
	for i, c := range columns {
		floors[i] = max(floor(c), c.numberWidth)
		columns[i].width = min(c.width, max(floors[i], width))
	}
	for excess := tableWidth(columns) - width; excess > 0; excess-- {
		widest := -1
		for i, c := range columns {
			if c.width > floors[i] && (widest < 0 || c.width >= columns[widest].width) {
				widest = i
			}
		}
		if widest < 0 {
			return false
		}
		columns[widest].width--
	}
	return true
}

// sparest returns the index of the column to leave out next, or -1. The last
// column left is never spare.
func sparest(columns []column) int {
	index, rank := -1, 1
	for i, c := range columns {
		if c.Spare >= rank && len(columns) > 1 {
			index, rank = i, c.Spare
		}
	}
	return index
}

func tableWidth(columns []column) int {
	width := -len(gap)
	for _, c := range columns {
		width += c.width + len(gap)
	}
	return width
}

// distinctPrefixWidth returns a width at which different ids stay different.
func distinctPrefixWidth(ids []string) int {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	width := 0
	for i := 1; i < len(ids); i++ {
		a, b := ids[i-1], ids[i]
		for at, r := range b {
			if end := at + len(string(r)); end > len(a) || a[at:end] != b[at:end] {
				width = max(width, displayWidth(b[:end]))
				break
			}
		}
	}
	return width
}
