package sample

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"time"
)

// dice are the only source of chance in a history.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0))} }

func (d dice) chance(p float64) bool { return d.Float64() < p }

// between returns a number from low to high, inclusive.
func (d dice) between(low, high int) int { return low + d.IntN(high-low+1) }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// favour picks with a strong bias towards the first choices.
func favour[T any](d dice, choices []T) T {
	x := d.Float64()
	return choices[int(x*x*float64(len(choices)))]
}

func (d dice) id(prefix string) string {
	return fmt.Sprintf("%s%016x%08x", prefix, d.Uint64(), d.Uint32())
}

func (d dice) uuid() string { return d.versionedUUID(4, d.Uint64()>>16) }

// uuidAt returns a UUIDv7, which sorts by time.
func (d dice) uuidAt(t time.Time) string { return d.versionedUUID(7, uint64(t.UnixMilli())) }

func (d dice) versionedUUID(version int, first48 uint64) string {
	return fmt.Sprintf("%08x-%04x-%d%03x-a%03x-%012x", first48>>16, first48&0xffff, version, d.IntN(1<<12), d.IntN(1<<12), d.Uint64()>>16)
}

// blob returns about size bytes of noise in base64: a signature, or an image.
func (d dice) blob(size int) string {
	noise := make([]byte, 0, size+8)
	for len(noise) < size {
		noise = binary.LittleEndian.AppendUint64(noise, d.Uint64())
	}
	return base64.StdEncoding.EncodeToString(noise)
}
