package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"observer/internal/dataset"
	"observer/warehouse"
)

// owner says whose the work in this machine's logs is.
func (a *app) owner() warehouse.Owner {
	team := a.config.Team
	host, _ := os.Hostname() // with none, the machine's id tells it apart
	host, _, _ = strings.Cut(host, ".")
	return warehouse.Owner{
		Team: team.Name, Machine: team.Machine, Host: dataset.SafeName(host), Accounts: team.Accounts,
		User: cmp.Or(team.User, a.env.Getenv("USER"), a.env.Getenv("USERNAME"), filepath.Base(a.env.Home)),
	}
}

// checkAccount refuses a name that is none of this machine's accounts.
func (a *app) checkAccount(name string) error {
	known := append(slices.Sorted(maps.Keys(a.config.Team.Accounts)), "(none)")
	if name == "" || slices.ContainsFunc(known, func(account string) bool { return strings.EqualFold(account, name) }) {
		return nil
	}
	return fmt.Errorf("there is no account %q under [team.accounts]; choose from %s", name, strings.Join(known, ", "))
}
