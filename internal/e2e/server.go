package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Server is a gpserver process and a client of it. The client has no key until one is set.
type Server struct {
	*Process
	Client
	Dir     string // the working folder, which holds the default store
	command []string
}

// Start runs the working tree's gpserver in an empty folder, on a free loopback port, until the test ends.
func Start(t testing.TB, flags ...string) *Server {
	t.Helper()
	return StartCommand(t, append([]string{Binary(t)}, flags...)...)
}

// StartCommand is Start for any command line that ends in a gpserver and its flags.
func StartCommand(t testing.TB, command ...string) *Server {
	t.Helper()
	s := &Server{Dir: t.TempDir(), command: command}
	s.URL = s.listen(t, "127.0.0.1:0")
	return s
}

// Address returns the server's host and port.
func (s *Server) Address() string { return strings.TrimPrefix(s.URL, "http://") }

// Resume starts the server again after Kill or Stop, with the same address, folder and flags.
func (s *Server) Resume() {
	s.t.Helper()
	s.listen(s.t, s.Address())
}

var listening = regexp.MustCompile(`"msg":"listening","url":"([^"]+)"`)

func (s *Server) listen(t testing.TB, address string) (url string) {
	t.Helper()
	s.Process = Spawn(t, s.Dir, s.command[0], slices.Concat(s.command[1:], []string{"--listen", address})...)
	s.AwaitRunning("gpserver to listen", func() bool { return listening.MatchString(s.Log()) })
	return listening.FindStringSubmatch(s.Log())[1]
}
