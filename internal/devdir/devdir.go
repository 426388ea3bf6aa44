// Package devdir is the data folder of `allot dev`, through which client
// commands find a running instance.
package devdir

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const infoFile = "dev.json"

// KeyFile keeps the root key that `allot dev` makes when it is given none.
const KeyFile = "root.key"

// Info says how to reach a running `allot dev`.
type Info struct {
	URL             string `json:"url"`
	Key             string `json:"key"`
	TemporalAddress string `json:"temporal_address"`
	DatabaseURL     string `json:"database_url"`
}

// Default is the folder used without --data: ALLOT_DATA, or allot in the user's data folder.
func Default() string {
	if dir := os.Getenv("ALLOT_DATA"); dir != "" {
		return dir
	}
	if dir := os.Getenv("XDG_DATA_HOME"); dir != "" {
		return filepath.Join(dir, "allot")
	}
	if home, err := os.UserHomeDir(); err == nil {
		return filepath.Join(home, ".local", "share", "allot")
	}
	return ".allot"
}

// Read returns what the instance in dir has published. The error is
// fs.ErrNotExist if none is running there, unless the last one was killed.
func Read(dir string) (Info, error) {
	var info Info
	text, err := os.ReadFile(filepath.Join(dir, infoFile))
	if err != nil {
		return info, err
	}
	if err := json.Unmarshal(text, &info); err != nil {
		return info, fmt.Errorf("%s: %w", filepath.Join(dir, infoFile), err)
	}
	return info, nil
}

// Dir is a data folder that this process has to itself.
type Dir struct{ lock *os.File }

// Claim makes the folder if it is missing, and locks it until Release or the end of the process.
func Claim(path string) (*Dir, error) {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the data folder: %w; choose another with --data", err)
	}
	lock, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot open the data folder: %w; choose another with --data", err)
	}
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		_ = lock.Close()
		if errors.Is(err, syscall.EWOULDBLOCK) {
			return nil, fmt.Errorf("another allot dev is already using %s: stop it, or choose another folder with --data", path)
		}
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	d := &Dir{lock}
	return d, os.RemoveAll(d.Path(infoFile))
}

// Path names a file in the folder.
func (d *Dir) Path(name string) string { return filepath.Join(d.lock.Name(), name) }

// RootKey returns the folder's own root key, made at random on first use.
func (d *Dir) RootKey() (string, error) {
	key, err := os.ReadFile(d.Path(KeyFile))
	if errors.Is(err, fs.ErrNotExist) {
		key = []byte("allot_root_" + rand.Text())
		err = d.write(KeyFile, key)
	}
	return string(key), err
}

// Publish tells client commands how to reach this instance.
func (d *Dir) Publish(info Info) error {
	text, err := json.Marshal(info, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	return d.write(infoFile, append(text, '\n'))
}

// Release withdraws what was published and unlocks the folder.
func (d *Dir) Release() {
	_ = os.Remove(d.Path(infoFile))
	_ = d.lock.Close()
}

// write replaces a private file in one step, so that no reader sees half of it.
func (d *Dir) write(name string, content []byte) error {
	draft := d.Path(name + ".new")
	if err := os.WriteFile(draft, content, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, d.Path(name))
}
