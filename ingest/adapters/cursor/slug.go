package cursor

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"observer/ingest"
	"observer/internal/lazy"
)

var (
	notInSlug  = lazy.Regexp(`[^A-Za-z0-9]+`)
	pathInJSON = lazy.Regexp(`"(?:path|target_directory|working_directory)": ?("(?:[^"\\]|\\.)*")`)
	pathInText = lazy.Regexp(`(?m)^  (?:path|target_directory|working_directory): (.*\S)`)
)

// slugOf spells a path as Cursor names a project's folder of transcripts, but in lower case.
func slugOf(path string) string {
	return strings.ToLower(strings.Trim(notInSlug().ReplaceAllString(path, "-"), "-"))
}

// folderOfSlug returns the folder with that slug: one on this disk, or else one
// that the transcript's tool calls lead through. It is empty if there is neither.
func folderOfSlug(slug, transcript string) string {
	slug = slugOf(slug)
	root, rest := "/", slug
	if drive, below, _ := strings.Cut(slug, "-"); filepath.VolumeName(drive+":") != "" {
		root, rest = drive+`:\`, below
	}
	if folder := findBelow(root, rest); folder != "" {
		return folder
	}
	for _, path := range pathsIn(ingest.Companion(transcript)) {
		for ; path != ""; path = ingest.ParentPath(path) {
			if slugOf(path) == slug {
				return path
			}
		}
	}
	return ""
}

// findBelow searches dir for the folder with slug, entering only those that fit its start.
func findBelow(dir, slug string) string {
	entries, _ := os.ReadDir(dir) // a folder that cannot be listed has no match
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			continue
		}
		name, path := slugOf(entry.Name()), filepath.Join(dir, entry.Name())
		if name == slug && name != "" {
			return path
		}
		if rest, ok := strings.CutPrefix(slug, name+"-"); ok {
			if folder := findBelow(path, rest); folder != "" {
				return folder
			}
		}
	}
	return ""
}

// pathsIn returns the first few paths that the calls in a transcript were given.
func pathsIn(transcript []byte) (paths []string) {
	const enough = 16
	for _, match := range pathInJSON().FindAllSubmatch(transcript, enough) {
		var path string
		if json.Unmarshal(match[1], &path) == nil {
			paths = append(paths, path)
		}
	}
	if paths == nil {
		for _, match := range pathInText().FindAllSubmatch(transcript, enough) {
			paths = append(paths, string(match[1]))
		}
	}
	return paths
}
