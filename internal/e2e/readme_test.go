//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"gpserver/internal/need"
)

// The README's first block serves and tests, and each of the others is a run of curl commands.
func TestTheReadmeWorksAsPasted(t *testing.T) {
	need.Tool(t, "curl")
	root, dir := Root(t), t.TempDir()
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(readFile(t, filepath.Join(root, "README.md")), -1)
	serve, test, _ := strings.Cut(blocks[0][1], "\n")
	if test, _, _ = strings.Cut(test, "#"); !strings.Contains(readFile(t, filepath.Join(root, ".ci", "run")), strings.TrimSpace(test)+"\n") {
		t.Errorf("CI does not run the README's %q", test)
	}

	address := fmt.Sprint("127.0.0.1:", need.Port(t))
	server := exec.Command("sh", "-c", serve)
	server.Dir, server.SysProcAttr = root, &syscall.SysProcAttr{Setpgid: true} // go run starts a process of its own
	server.Env = append(server.Environ(), "GPSERVER_LISTEN="+address, "GPSERVER_STORE="+filepath.Join(dir, "gp.db"))
	succeed(t, server.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL) // it may have failed to start, which Await has reported
		_ = server.Wait()
	})
	Await(t, "the README's server", func() bool {
		reply, err := Client{URL: "http://" + address}.Do("GET", "/readyz", nil)
		return err == nil && reply.OK()
	})

	succeed(t, os.Symlink(filepath.Join(root, "examples"), filepath.Join(dir, "examples")))
	for _, block := range blocks[1:] {
		script := strings.NewReplacer("localhost:8080", address, "curl ", "curl --fail ").Replace(block[1])
		if output := Run(t, dir, "sh", "-ec", script); !strings.Contains(output, `"mean":[`) {
			t.Errorf("%s\nprinted no prediction: %s", script, output)
		}
	}
	if !strings.HasPrefix(readFile(t, filepath.Join(dir, "co2.png")), "\x89PNG") {
		t.Error("co2.png is not a picture")
	}
}
