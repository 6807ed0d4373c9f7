// Package e2e builds gpserver and runs it as real processes, for the tests here and for benchmarks.
package e2e

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// built is the one binary that all tests of a package share.
var built struct {
	sync.Mutex
	dir, path string
}

// Main is the TestMain of a package that calls Binary or Start.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "gpserver-e2e")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	built.dir = dir
	m.Run()
}

// Binary returns the path of a gpserver built from the working tree.
func Binary(t testing.TB) string {
	t.Helper()
	built.Lock()
	defer built.Unlock()
	if built.dir == "" {
		t.Fatal("the package's TestMain must call e2e.Main")
	}
	if built.path == "" {
		path := Executable(built.dir)
		Run(t, Root(t), "go", "build", "-o", path, "./cmd/gpserver")
		built.path = path
	}
	return built.path
}

// Executable returns the path that gpserver has in a folder on this system.
func Executable(dir string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(dir, "gpserver.exe")
	}
	return filepath.Join(dir, "gpserver")
}

// Root returns the top folder of the checkout. It lists every folder below, because go test
// reuses a result until a file that the test itself looked at changes, and does not see what child processes read.
func Root(t testing.TB) string {
	t.Helper()
	root := filepath.Dir(strings.TrimSpace(Run(t, ".", "go", "env", "GOMOD")))
	_ = filepath.WalkDir(root, func(_ string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return nil
	})
	return root
}

// Run runs a command in dir and returns its standard output. The test fails if the command does.
func Run(t testing.TB, dir, name string, args ...string) string {
	t.Helper()
	var complaints strings.Builder
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stderr = dir, &complaints
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, output, &complaints)
	}
	return string(output)
}
