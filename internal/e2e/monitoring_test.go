package e2e

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestMonitoringNamesOnlyRealMetrics(t *testing.T) {
	server := Start(t)
	fitSine(t, server.Client)
	checkSine(t, server.Client)
	served := string(server.Must(t, "GET", "/metrics", nil, nil).Body)

	root := Root(t)
	dashboard := readFile(t, filepath.Join(root, "deploy/monitoring/dashboard.json"))
	alerts := readFile(t, filepath.Join(root, "deploy/monitoring/alerts.yaml"))
	manual := readFile(t, filepath.Join(root, "docs/monitoring.md"))
	if !json.Valid([]byte(dashboard)) {
		t.Error("the dashboard is not JSON")
	}
	for _, metric := range matches(t, `\b((?:gpserver|process)_\w+)`, dashboard+alerts+manual) {
		if !regexp.MustCompile(`(?m)^(# TYPE )?` + metric + `\b`).MatchString(served) {
			t.Errorf("/metrics has no %s", metric)
		}
	}
	for _, name := range append(matches(t, `# TYPE (gpserver_\w+)`, served), matches(t, `alert: (\w+)`, alerts)...) {
		if !strings.Contains(manual, "`"+name+"`") {
			t.Errorf("docs/monitoring.md does not explain %s", name)
		}
	}
}

// matches returns the first group of each match. There has to be one.
func matches(t *testing.T, pattern, text string) (found []string) {
	t.Helper()
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	if found == nil {
		t.Fatalf("nothing matches %s", pattern)
	}
	return found
}
