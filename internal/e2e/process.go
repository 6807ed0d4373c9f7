package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience bounds every wait. It is long because a busy machine must not fail a test.
const patience = 2 * time.Minute

// Process is a program that runs in the background until the test ends.
type Process struct {
	t       testing.TB
	cmd     *exec.Cmd
	logFile string
	ended   chan struct{}
}

// Spawn starts a program in dir, without any GPSERVER_ variables of the caller.
// If the test fails, it shows the end of the program's output.
func Spawn(t testing.TB, dir, name string, args ...string) *Process {
	t.Helper()
	p := &Process{t: t, cmd: exec.Command(name, args...), logFile: filepath.Join(t.TempDir(), "log"), ended: make(chan struct{})}
	log, err := os.Create(p.logFile)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = dir, log, log
	p.cmd.Env = slices.DeleteFunc(p.cmd.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GPSERVER_") })
	if err := p.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = p.cmd.Wait() // Stop reads the exit status
		close(p.ended)
	}()
	t.Cleanup(func() {
		p.Kill()
		if output := p.Log(); t.Failed() {
			t.Logf("the last output of %s:\n%s", p.cmd, output[max(0, len(output)-2000):])
		}
	})
	return p
}

// Log returns all that the process has written.
func (p *Process) Log() string {
	output, err := os.ReadFile(p.logFile)
	if err != nil {
		p.t.Error(err)
	}
	return string(output)
}

// Kill ends the process as kill -9 does.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
	<-p.ended
}

// Stop sends SIGTERM, and fails the test unless the process then exits with 0.
func (p *Process) Stop() {
	p.t.Helper()
	p.terminate()
	if !p.cmd.ProcessState.Success() {
		p.t.Fatalf("%s ended with %s", p.cmd, p.cmd.ProcessState)
	}
}

func (p *Process) terminate() {
	p.t.Helper()
	if err := p.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		p.t.Fatal(err)
	}
	Await(p.t, "the process to stop", p.hasEnded)
}

// AwaitRunning is Await for a condition that the process brings about: it fails at once if the process ends.
func (p *Process) AwaitRunning(what string, done func() bool) {
	p.t.Helper()
	Await(p.t, what, func() bool { return p.hasEnded() || done() })
	if p.hasEnded() {
		p.t.Fatalf("%s ended with %s while the test waited for %s", p.cmd, p.cmd.ProcessState, what)
	}
}

func (p *Process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// Await polls until done reports true, and fails the test if that takes minutes.
func Await(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited %s for %s", patience, what)
		}
	}
}
