package ingest

import (
	"context"

	"observer/ingest/event"
)

// A Survey is what a walk found. Taking one opens no log and no sink.
type Survey struct {
	Roots    []Root
	Files    []File
	Problems []Problem
}

// A File is a log as a survey found it.
type File struct {
	ID    event.SourceID
	Tool  string
	Path  string
	Stamp event.Stamp

	source source
}

// Survey finds the logs.
func (s *Scanner) Survey() Survey {
	w := s.walk()
	survey := Survey{Roots: w.roots, Problems: w.problems}
	for _, src := range w.sources {
		survey.Files = append(survey.Files, File{src.id, src.tool, src.path, src.stamp, src})
	}
	return survey
}

// Replay reads files from their start. Their events replace those stored, and nothing else does.
func (s *Scanner) Replay(ctx context.Context, files []File) (Summary, error) {
	sources := make([]source, len(files))
	for i, file := range files {
		sources[i] = file.source
	}
	forced := *s
	forced.Force = true
	summary := Summary{Files: len(files)}
	err := forced.read(ctx, sources, &summary)
	return summary, err
}
