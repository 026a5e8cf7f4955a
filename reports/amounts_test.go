package reports

import "testing"

func TestAFloorIsSpelledLikeAnyAmount(t *testing.T) {
	for usd, want := range map[float64]string{0: "≥$0.00", 0.001: "≥$0.00", 1234.5: "≥$1,234.50"} {
		if got := (Usage{CostUSD: &usd, UnrecordedTurns: 1}).costText(); got != want || atLeast(&usd, true) != want {
			t.Errorf("got %s and %s, want %s", got, atLeast(&usd, true), want)
		}
	}
}
