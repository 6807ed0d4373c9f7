package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gpserver/internal/need"
)

const apiKey = "the-test-key"

// startProxy runs nginx with the configuration in deploy/, changed only in its addresses, and returns a client of it.
func startProxy(t *testing.T, replicas ...*Server) Client {
	t.Helper()
	nginx := need.Tool(t, "nginx", "/usr/sbin")
	dir, address := t.TempDir(), fmt.Sprint("127.0.0.1:", need.Port(t))
	local := []string{"listen 8080", "listen " + address, "/dev/stdout", "access.log", "resolver 127", "# 127"}
	for i := range 3 {
		target := "127.0.0.1:1 down"
		if i < len(replicas) {
			target = replicas[i].Address()
		}
		local = append(local, fmt.Sprintf("gpserver%d:8080 resolve", i+1), target)
	}
	root := Root(t)
	for name, source := range map[string]string{
		"nginx.conf": "internal/e2e/testdata/nginx.conf", "site.conf": "deploy/compose/nginx.conf", "replicas.conf": "deploy/compose/replicas.conf",
	} {
		text := strings.NewReplacer(local...).Replace(readFile(t, filepath.Join(root, source)))
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	proxy := Client{URL: "http://" + address, Key: apiKey}
	Spawn(t, dir, nginx, "-e", "stderr", "-p", dir, "-c", filepath.Join(dir, "nginx.conf")).
		AwaitRunning("nginx to answer", func() bool { return isReady(proxy) })
	return proxy
}

func isReady(c Client) bool {
	reply, err := c.Do("GET", "/readyz", nil)
	return err == nil && reply.OK()
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestTheProxyFitsTheAPI(t *testing.T) {
	server := Start(t, "--api-keys", apiKey)
	proxy := startProxy(t, server)
	fitSine(t, proxy)

	// Each is past one of nginx's default limits.
	proxy.Must(t, "POST", "/models/sine/predict", object{"x": make([]int, 1<<20), "outputs": []string{"mean"}}, nil)
	proxy.Must(t, "GET", "/models/sine/predict?x=1"+strings.Repeat("&x=1.0000000000", 5000), nil, nil)

	if reply, err := proxy.Do("GET", "/metrics", nil); reply.Status != http.StatusNotFound {
		t.Errorf("/metrics gave %s (error: %v)", reply, err)
	}
	server.Kill()
	reply, err := proxy.Do("PUT", "/models/a.html", object{})
	if !asksForRetry(reply) || reply.Header.Get("Content-Type") != "application/problem+json" {
		t.Errorf("with no replica, the proxy gave %s with %v (error: %v)", reply, reply.Header, err)
	}
}
