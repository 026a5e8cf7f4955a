package ingest

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"observer/ingest/event"
	"observer/internal/files"
	"observer/internal/gitroot"
)

// projects maps working folders to their projects. The disk says what it can;
// for a folder that is gone, what was learned while it existed stands.
// Its methods return the folders that the sink does not have yet.
type projects struct {
	home string

	mu      sync.Mutex
	folders map[string]event.Folder
	checked map[string]bool // against the disk, in this scan
}

func newProjects(home string, known []event.Folder) *projects {
	p := &projects{home: home, folders: make(map[string]event.Folder), checked: make(map[string]bool)}
	for _, folder := range known {
		p.folders[folder.Path] = folder
	}
	return p
}

// locate finds the project of the folder at path. Remote is its repository's
// URL, where the log gives that.
func (p *projects) locate(path, remote string) []event.Folder {
	p.mu.Lock()
	defer p.mu.Unlock()
	if path == "" {
		return nil
	}
	folder := p.lookup(path)
	folder.Remote = cmp.Or(folder.Remote, gitroot.NormalizeRemote(remote))
	if p.checked[path] || folder.InRepo && !files.Exists(path) {
		return p.put(nil, folder)
	}
	p.checked[path] = true
	repo, ok := gitroot.Find(path, p.home)
	if !ok {
		return p.put(nil, folder)
	}
	// Worktrees are noted now, for logs that are read after they are gone.
	var changed []event.Folder
	for _, member := range append(repo.Worktrees, repo.Root, path) {
		changed = p.put(changed, event.Folder{Path: member, Project: repo.Root, InRepo: true, Remote: cmp.Or(repo.Remote, folder.Remote)})
	}
	return changed
}

// link makes the folder at path part of the project that the folder at main is in.
func (p *projects) link(path, main string) []event.Folder {
	if path == "" || main == "" {
		return nil
	}
	changed := append(p.locate(main, ""), p.locate(path, "")...)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lookup(path).InRepo {
		return changed
	}
	folder := p.lookup(main)
	folder.Path, folder.InRepo = path, true
	return p.put(changed, folder)
}

// refold finds projects for the folders that were gone before they were first
// seen: that of a known folder above them, or else of the one repository with
// the same remote. It runs last, so that the order of reading does not matter.
func (p *projects) refold() []event.Folder {
	p.mu.Lock()
	defer p.mu.Unlock()
	byRemote := make(map[string]string) // "" where several repositories share a remote
	for _, folder := range p.folders {
		if project, seen := byRemote[folder.Remote]; seen && folder.InRepo && project != folder.Project {
			byRemote[folder.Remote] = ""
		} else if folder.InRepo && folder.Remote != "" {
			byRemote[folder.Remote] = folder.Project
		}
	}
	var changed []event.Folder
	for _, path := range slices.Sorted(maps.Keys(p.folders)) {
		folder := p.folders[path]
		if folder.InRepo {
			continue
		}
		if project := cmp.Or(p.projectAbove(path), byRemote[folder.Remote]); project != "" && !files.Exists(path) {
			folder.Project, folder.InRepo = project, true
			changed = p.put(changed, folder)
		}
	}
	return changed
}

// projectAbove returns the project of the nearest vanished repository above
// path. One that is still there has had its say in locate.
func (p *projects) projectAbove(path string) string {
	for dir := ParentPath(path); dir != ""; dir = ParentPath(dir) {
		if folder := p.folders[dir]; folder.InRepo && !files.Exists(dir) {
			return folder.Project
		}
	}
	return ""
}

func (p *projects) lookup(path string) event.Folder {
	if folder, ok := p.folders[path]; ok {
		return folder
	}
	return event.Folder{Path: path, Project: path}
}

// put notes folder, and appends it to changed if it is news.
func (p *projects) put(changed []event.Folder, folder event.Folder) []event.Folder {
	if p.folders[folder.Path] == folder {
		return changed
	}
	p.folders[folder.Path] = folder
	return append(changed, folder)
}
