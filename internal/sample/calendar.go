package sample

import "time"

// A workday is the span in which one day's sessions start.
type workday struct {
	opens      time.Time
	length     time.Duration
	required   bool  // it has a session even if the history is large enough without
	bytesByEnd int64 // the history's size once this day is written
}

// calendar shares the history's size out among its days, oldest first.
func (g *generator) calendar() []workday {
	const fullDay = 9 * time.Hour
	year, month, today := g.End.Date()
	days := make([]workday, g.Days)
	effortByEnd := make([]float64, g.Days)
	var total float64
	for i := range days {
		age := g.Days - 1 - i
		day := workday{opens: time.Date(year, month, today-age, 8, 30, 0, 0, g.End.Location()), required: age < 7}
		if day.opens.After(g.End.Add(-time.Hour)) {
			day.opens = time.Date(year, month, today-age, 0, 0, 0, 0, g.End.Location())
		}
		day.length = min(fullDay, g.End.Sub(day.opens)*9/10)

		effort := (0.5 + g.Float64()) * (day.length + time.Minute).Hours()
		if weekday := day.opens.Weekday(); weekday == time.Saturday || weekday == time.Sunday {
			effort /= 10
		}
		total += effort
		days[i], effortByEnd[i] = day, total
	}
	for i, effort := range effortByEnd {
		days[i].bytesByEnd = int64(effort / total * float64(g.Bytes))
	}
	return days
}

// wait moves the clock on by about d, and returns by how much. It slows down
// as End nears, so that work in hand always finishes in time.
func (g *generator) wait(d time.Duration) time.Duration {
	d = min(time.Duration((0.5+g.Float64())*float64(d)), g.End.Sub(g.now)/100)
	g.now = g.now.Add(d)
	return d
}

// pause passes the time between two prompts: mostly a moment, now and then long
// enough for the prompt cache to expire.
func (g *generator) pause() {
	gap := pick[time.Duration](g.dice, 1, 1, 2, 2, 3, 4, 12, 75) * time.Minute
	if g.End.Sub(g.now) > 2*gap {
		g.now = g.now.Add(gap)
	}
	g.wait(10 * time.Second)
}

// hasRoom reports whether there is time and space for another prompt.
func (g *generator) hasRoom() bool {
	return g.err == nil && g.truth.Bytes < g.Bytes && g.End.Sub(g.now) > 10*time.Minute
}

func (g *generator) timestamp() string { return g.now.UTC().Format("2006-01-02T15:04:05.000Z") }
