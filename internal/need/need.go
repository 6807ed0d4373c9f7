// Package need lets a test depend on something that a machine may lack.
// The test is skipped without it, except under CI=true, where it fails.
package need

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// Tool returns the path of a program. It looks on PATH, and then in the folders that match
// the patterns in elsewhere, last match first.
func Tool(t testing.TB, name string, elsewhere ...string) string {
	t.Helper()
	candidates := []string{name}
	for _, pattern := range elsewhere {
		matches, _ := filepath.Glob(filepath.Join(pattern, name)) // a malformed pattern matches nothing
		slices.Reverse(matches)
		candidates = append(candidates, matches...)
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	Missing(t, name+", which is not installed")
	return ""
}

// Missing ends a test that cannot run for lack of what.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("this test needs %s, and CI=true allows no skipping", what)
	}
	t.Skipf("this test needs %s", what)
}
