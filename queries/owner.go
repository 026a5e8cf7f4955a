package queries

import (
	"path/filepath"

	"observer/warehouse"
)

// ownerParameters returns what views/owners.sql says of the work that was not imported.
func ownerParameters(owner warehouse.Owner) Args {
	var names, folders []string
	for name, paths := range owner.Accounts {
		for _, path := range paths {
			if resolved, err := filepath.EvalSymlinks(path); err == nil { // logs are known by their real paths
				path = resolved
			}
			names, folders = append(names, name), append(folders, path+string(filepath.Separator))
		}
	}
	return Args{
		"own_team": orNull(owner.Team), "own_user": owner.User, "own_machine": orNull(owner.Machine), "own_host": owner.Host,
		"account_names": names, "account_folders": folders,
	}
}
