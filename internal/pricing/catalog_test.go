package pricing

import (
	"slices"
	"testing"
)

func TestCatalogIsWellFormed(t *testing.T) {
	listed := 0
	for r := range rows(modelsCSV) {
		listed++
		m := catalog()[fold(r.text("model"))]
		statuses := []string{"vendor", "cross-checked", "single-source", "reseller", "conflict"}
		if m.Provider == "" || len(m.Sources) == 0 || m.AsOf.IsZero() || !slices.Contains(statuses, m.Status) {
			t.Errorf("%s: incomplete origin: %+v", m.ID, m)
		}
		if err := checkPeriods(m.clone().finish().Periods); err != nil {
			t.Errorf("%s: %v", m.ID, err)
		}
	}
	if listed != len(catalog()) {
		t.Errorf("models.csv has %d rows for %d distinct names", listed, len(catalog()))
	}
	for r := range rows(ratesCSV) {
		id := r.text("model")
		if m := catalog()[fold(id)]; m == nil || m.ID != id {
			t.Errorf("%s is in rates.csv but not in models.csv", id)
		}
		if (r.text("long_above") == "") != (r.text("long_input") == "") {
			t.Errorf("%s: long_above and long_input go together", id)
		}
	}
}

func BenchmarkReadCatalog(b *testing.B) {
	for b.Loop() {
		readCatalog()
	}
}
