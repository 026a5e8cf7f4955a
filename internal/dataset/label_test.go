package dataset

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

// FuzzLabel checks that whatever can be sealed is read back as it is, and not once a byte of it has changed.
func FuzzLabel(f *testing.F) {
	label := Label{Table: Turns, MachineID: MachineID(7), Month: "2026-03", Revision: 1, Rows: 2}
	f.Add([]byte("PAR1 rows "+label.Text()+" columns PAR1"), uint(6))
	f.Add([]byte(labelStart+"1"+checksumStart+"PAR1"), uint(0))
	path := filepath.Join(f.TempDir(), "part.parquet")
	f.Fuzz(func(t *testing.T, file []byte, at uint) {
		read := func() ([]byte, error) {
			if err := os.WriteFile(path, file, 0o600); err != nil {
				t.Fatal(err)
			}
			content, _, err := Read(path)
			return content, err
		}
		file = bytes.Clone(file)
		if Seal(file) != nil {
			return
		}
		content, err := read()
		if err != nil && isIntact(file) || err == nil && !bytes.Equal(content, file) {
			t.Fatalf("%q is read as %q, %v", file, content, err)
		}
		file[at%uint(len(file))] ^= 1
		if _, err := read(); err == nil {
			t.Fatalf("%q is damaged, and was read", file)
		}
	})
}

// isIntact reports whether the label is still one, though the checksum may have been put anywhere after its start.
func isIntact(file []byte) bool {
	label, _, err := findLabel(file)
	return err == nil && label.check(int64(len(file))) == nil
}
