// Package scenario reads scenario files and runs them through any door to a workspace.
// docs/scenarios.md describes the format.
package scenario

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/internal/yamlfile"
)

// defaultStart is a Monday morning.
var defaultStart = time.Date(2027, time.March, 1, 9, 0, 0, 0, time.UTC)

// Scenario is a workspace, what happens in it, and what must come of that.
type Scenario struct {
	Name  string
	Start time.Time
	// Virtual is whether only a [Board] can run it: it sets the clock, plays an agent or reads mail.
	Virtual bool

	steps []step // the setup, and then those of the file
}

// ReadFile returns the scenarios of the file at path.
func ReadFile(path string) ([]Scenario, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(path, file)
}

// Read returns the scenarios of a file. A setup that names a workspace file is found beside path.
func Read(path string, r io.Reader) ([]Scenario, error) {
	docs, err := yamlfile.ReadAll(path, r)
	if err != nil {
		return nil, err
	}
	scenarios := make([]Scenario, len(docs))
	for i, doc := range docs {
		if err := scenarios[i].read(doc, filepath.Dir(path)); err != nil {
			return nil, err
		}
		scenarios[i].Name = cmp.Or(scenarios[i].Name, fmt.Sprintf("scenario %d", i+1))
	}
	return scenarios, nil
}

func (s *Scenario) read(doc yamlfile.Node, dir string) error {
	if !doc.IsMap() {
		return doc.Errorf("a scenario is a map with the keys name, setup and steps")
	}
	var seen []string
	for _, entry := range doc.Entries() {
		if slices.Contains(seen, entry.Key) {
			return entry.Errorf("the key %q is given twice; put --- between two scenarios", entry.Key)
		}
		seen = append(seen, entry.Key)
		if err := s.readKey(entry, dir); err != nil {
			return err
		}
	}
	if !slices.Contains(seen, "steps") {
		return doc.Errorf("the scenario has no steps")
	}
	s.Virtual = !s.Start.IsZero() || slices.ContainsFunc(s.steps, step.virtual)
	if s.Start.IsZero() {
		s.Start = s.earliest()
	}
	return nil
}

func (s *Scenario) readKey(entry yamlfile.Entry, dir string) error {
	switch entry.Key {
	case "name":
		return entry.Decode(&s.Name)
	case "start":
		return entry.Decode(&s.Start)
	case "setup":
		return s.readSetup(entry.Node, dir)
	case "steps":
		return s.readSteps(entry.Node)
	}
	return unknown(entry, "key", []string{"name", "start", "setup", "steps"})
}

func (s *Scenario) readSetup(node yamlfile.Node, dir string) (err error) {
	if !node.IsMap() && !node.IsList() && !node.IsNull() {
		var path string
		if err := node.Decode(&path); err != nil {
			return err
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		file, err := yamlfile.ReadFile(path)
		if err != nil {
			return node.Locate(err)
		}
		node = file
	}
	setup := step{label: "setup", node: node}
	var apply engine.Apply
	err = node.Decode(&apply.File)
	setup.command = apply
	s.steps = slices.Insert(s.steps, 0, setup)
	return err
}

func (s *Scenario) readSteps(list yamlfile.Node) error {
	if !list.IsList() {
		return list.Errorf("steps must be a list")
	}
	for i, item := range list.Items() {
		if len(item.Entries()) == 0 {
			return item.Errorf("a step is a map such as create: {id: t1, type: request}")
		}
		for _, entry := range item.Entries() {
			next, err := readStep(entry)
			if err != nil {
				return err
			}
			next.label = fmt.Sprintf("step %d (%s)", i+1, entry.Key)
			s.steps = append(s.steps, next)
		}
	}
	return nil
}

// earliest is the start of a scenario that gives none: the default, unless it first goes to an
// earlier time.
func (s *Scenario) earliest() time.Time {
	var waited time.Duration
	for _, step := range s.steps {
		if waited += time.Duration(step.wait); !step.at.IsZero() {
			if latest := step.at.Add(-waited); latest.Before(defaultStart) {
				return latest
			}
			break
		}
	}
	return defaultStart
}

func unknown(entry yamlfile.Entry, what string, known []string) error {
	return entry.Errorf("%v", engine.Unknown("", what, entry.Key, slices.Values(known)))
}
