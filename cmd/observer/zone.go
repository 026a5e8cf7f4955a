package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

// loadZone returns the zone named by the --timezone flag, else by TZ, else the system's.
func loadZone(flag, tz string) (*time.Location, error) {
	source, name := "--timezone", flag
	if flag == "" {
		source, name = "TZ", strings.TrimPrefix(tz, ":")
	}
	if name == "" || filepath.IsAbs(name) && flag == "" {
		// The system's zone has no name of its own, but its file usually does.
		target, _ := filepath.EvalSymlinks(cmp.Or(name, "/etc/localtime"))
		if _, name, _ = strings.Cut(target, "zoneinfo/"); name == "" {
			return time.Local, nil
		}
	}
	zone, err := time.LoadLocation(name)
	if err != nil && flag == "" {
		zone, err = posixZone(name)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: there is no time zone %q; use a name such as Europe/Paris or UTC", source, name)
	}
	return zone, nil
}

// posixZone returns the zone of a rule such as JST-9. Go reads these only as the
// footer of a zone file, so it is given one with nothing else in it.
func posixZone(rule string) (*time.Location, error) {
	const emptyBlock = "TZif2" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" + // magic, version, padding
		"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" + // no flags, leap seconds or transitions
		"\x00\x00\x00\x01\x00\x00\x00\x01" + // one type of time, and one byte of names
		"\x00\x00\x00\x00\x00\x00\x00" // UTC, with no name
	zone, err := time.LoadLocationFromTZData(rule, []byte(emptyBlock+emptyBlock+"\n"+rule+"\n"))
	if err != nil {
		return nil, err
	}
	if abbreviation, _ := time.Now().In(zone).Zone(); abbreviation == "" {
		return nil, fmt.Errorf("%q is no rule", rule)
	}
	return zone, nil
}

// localNow returns the time in the zone that reports use, or in UTC if TZ names none.
func (p *process) localNow() time.Time {
	zone, err := loadZone("", p.getenv("TZ"))
	if err != nil {
		zone = time.UTC
	}
	return p.now().In(zone)
}
