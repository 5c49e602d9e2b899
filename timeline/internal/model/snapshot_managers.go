package model

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// ManagedFields is one entry of an object's metadata.managedFields: the fields that one client set last.
type ManagedFields struct {
	Place
	Manager     string
	Operation   string    // Apply or Update
	Subresource string    // such as status or scale
	Time        time.Time // of the manager's last change to any of the fields; zero if not stated
	Paths       []string  // sorted, such as spec.containers[name="web"].image
}

// ManagedFields returns who set the object's fields, the oldest entry first. kubectl prints them only when asked.
func (s *Snapshot) ManagedFields() []ManagedFields {
	var all []ManagedFields
	for _, entry := range s.Glance("metadata.managedFields").Items("metadata.managedFields") {
		at, _ := time.Parse(time.RFC3339, entry.Get("time"))
		all = append(all, ManagedFields{
			Place: entry.Place(), Manager: entry.Get("manager"), Operation: entry.Get("operation"),
			Subresource: entry.Get("subresource"), Time: at.UTC(), Paths: managedPaths(entry.At("fieldsV1")),
		})
	}
	slices.SortStableFunc(all, func(a, b ManagedFields) int { return a.Time.Compare(b.Time) })
	return all
}

func managedPaths(fields *Value) []string {
	var set fieldpath.Set
	if fields == nil || set.FromJSON(bytes.NewReader(fields.JSON())) != nil {
		return nil
	}
	var paths []string
	set.Leaves().Iterate(func(path fieldpath.Path) { paths = append(paths, strings.TrimPrefix(path.String(), ".")) })
	slices.Sort(paths)
	return paths
}

// Sets reports whether the manager set the field at a path, or one within it.
func (m ManagedFields) Sets(path string) bool {
	return slices.ContainsFunc(m.Paths, func(set string) bool { return isWithin(set, path) || strings.HasPrefix(set, path+"[") })
}
