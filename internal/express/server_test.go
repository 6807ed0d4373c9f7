package express

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestShutdownClosesIdleConnectionsAndWaitsForTheRest(t *testing.T) {
	h := newHeld()
	server := withLane(standard(h.serve))
	address := listen(t, server)
	idle, busy := dial(t, address), dial(t, address).send(post("/quick/held", "a"))
	idle.send(post("/quick", "b")).want(true, "b")
	ctx, stopped := <-h.contexts, make(chan error)
	go func() { stopped <- server.Shutdown(t.Context()) }()
	idle.wantClosed()
	select {
	case err := <-stopped:
		t.Fatalf("stopped with a request open: %v", err)
	case <-ctx.Done():
		t.Fatal("the open request was cancelled")
	case <-time.After(20 * time.Millisecond):
	}
	close(h.release)
	busy.want(true, "a")
	busy.wantClosed()
	if err := <-stopped; err != nil {
		t.Error(err)
	}
}

func TestShutdownWaitsForABodyThatIsOnItsWay(t *testing.T) {
	var heads sync.WaitGroup
	heads.Add(2)
	server := New(standard(echo), func(*http.Request) bool { heads.Done(); return true })
	c, stopped := dial(t, listen(t, server)), make(chan error)
	c.send(post("/", "a")).want(true, "a")
	c.send(strings.TrimSuffix(post("/", "late"), "late"))
	heads.Wait()
	go func() { stopped <- server.Shutdown(t.Context()) }()
	<-server.returns.closed
	c.send("late").want(true, "late")
	if err := <-stopped; err != nil {
		t.Error(err)
	}
}

func TestShutdownCutsOffWhatOutlastsIt(t *testing.T) {
	h := newHeld()
	defer close(h.release)
	server := withLane(standard(h.serve))
	c := dial(t, listen(t, server)).send(post("/quick/held", "a"))
	ctx := <-h.contexts
	brief, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if err := server.Shutdown(brief); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	c.wantClosed()
	awaitEnd(ctx, t)
}
