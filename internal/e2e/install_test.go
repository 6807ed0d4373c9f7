package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"gpserver/internal/need"
)

func TestAReleaseArchiveWorksOutsideTheCheckout(t *testing.T) {
	if runtime.GOOS == "windows" {
		need.Missing(t, "a Unix shell for the Makefile")
	}
	makeTool, tar := need.Tool(t, "make"), need.Tool(t, "tar")
	dist, home, platform := t.TempDir(), t.TempDir(), runtime.GOOS+"_"+runtime.GOARCH
	Run(t, Root(t), makeTool, "dist", "VERSION=v1.2.3", "PLATFORMS="+platform, "DIST="+dist)

	name := "gpserver_v1.2.3_" + platform
	archive := filepath.Join(dist, name+".tar.gz")
	want := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256([]byte(readFile(t, archive))), name)
	if got := readFile(t, filepath.Join(dist, "SHA256SUMS")); got != want {
		t.Errorf("SHA256SUMS holds %q, not %q", got, want)
	}
	Run(t, home, tar, "-xzf", archive)
	binary := Executable(filepath.Join(home, name))
	if got := Run(t, home, binary, "--version"); got != "gpserver v1.2.3\n" {
		t.Errorf("--version printed %q", got)
	}
	doMainJob(t, binary)
}

// This test sees the last commit, not the working tree.
func TestGoInstallWorksFromAClone(t *testing.T) {
	git, root := need.Tool(t, "git"), Root(t)
	if _, err := os.Stat(filepath.Join(root, ".git")); err != nil {
		need.Missing(t, "a git checkout")
	}
	clone, bin := t.TempDir(), t.TempDir()
	Run(t, clone, git, "clone", "--quiet", "file:///"+strings.TrimPrefix(filepath.ToSlash(root), "/"), ".")
	t.Setenv("GOBIN", bin)
	Run(t, clone, "go", "install", "./cmd/gpserver")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	doMainJob(t, Executable(bin))
}

func doMainJob(t *testing.T, binary string) {
	t.Helper()
	server := StartCommand(t, binary)
	fitSine(t, server.Client)
	checkSine(t, server.Client)
	server.Must(t, "GET", "/docs", nil, nil)
}
