package suggest

import (
	"flag"
	"log"
	"testing"
)

// TestMain makes the property tests repeatable; -rapid.seed=0 explores instead.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}
