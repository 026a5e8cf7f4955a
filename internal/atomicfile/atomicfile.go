// Package atomicfile replaces files so that a failure leaves the old content whole.
package atomicfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write makes what write writes the content of the file at path. A file that
// exists keeps its mode and owner, and a link keeps pointing at it; a new one
// gets mode. A device or pipe is simply written to.
func Write(path string, mode fs.FileMode, write func(io.Writer) error) error {
	return named(path, replace(path, mode, write, func() error { return nil }))
}

// WriteBytes is [Write] for content that is at hand.
func WriteBytes(path string, mode fs.FileMode, content []byte) error {
	return Write(path, mode, writing(content))
}

// ErrChanged says that a file no longer holds what was read from it.
var ErrChanged = errors.New("another program is changing it")

// Swap is [WriteBytes] for a file that other programs write too. It fails with
// [ErrChanged] unless the file still holds old at the last moment before it is
// replaced. Nil stands for no file, both as old and as content.
func Swap(path string, mode fs.FileMode, old, content []byte) error {
	unchanged := func() error {
		now, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if (now == nil) != (old == nil) || !bytes.Equal(now, old) {
			return ErrChanged
		}
		return nil
	}
	if content != nil {
		return named(path, replace(path, mode, writing(content), unchanged))
	}
	if err := unchanged(); err != nil {
		return named(path, err)
	}
	return os.Remove(path)
}

func writing(content []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}
}

func named(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // its path may be the draft's
	}
	return fmt.Errorf("write %s: %w", path, err)
}

// replace writes a draft, and puts it in place if ready then allows it.
func replace(path string, mode fs.FileMode, write func(io.Writer) error, ready func() error) error {
	info, err := os.Stat(path)
	if err == nil {
		if !info.Mode().IsRegular() {
			return writeInPlace(path, write)
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
		mode = info.Mode().Perm()
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".observer-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if info != nil {
		keepOwner(draft, info)
	}
	if err := errors.Join(write(draft), draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := ready(); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

func writeInPlace(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}
