package express

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"
)

// held is a handler that hands over each request's context, and then waits to be let go.
type held struct {
	contexts chan context.Context
	release  chan struct{}
}

func newHeld() held { return held{make(chan context.Context), make(chan struct{})} }

func (h held) serve(w http.ResponseWriter, r *http.Request) {
	if strings.HasSuffix(r.URL.Path, "/held") {
		h.contexts <- r.Context()
		<-h.release
	}
	echo(w, r)
}

func awaitEnd(ctx context.Context, t *testing.T) {
	t.Helper()
	select {
	case <-ctx.Done():
	case <-time.After(patience):
		t.Fatal("the context has not ended")
	}
}

func TestTheContextEndsWhenTheClientLeaves(t *testing.T) {
	h := newHeld()
	defer close(h.release)
	c := dial(t, listen(t, withLane(standard(h.serve)))).send(post("/quick/held", "a"))
	derived, cancel := context.WithCancel(<-h.contexts)
	defer cancel()
	if err := derived.Err(); err != nil {
		t.Fatal(err)
	}
	c.Close()
	awaitEnd(derived, t)
}

func TestWatchingAClientLosesNoRequest(t *testing.T) {
	h := newHeld()
	c := dial(t, listen(t, withLane(standard(h.serve))))
	for _, watched := range []bool{true, false} {
		for _, early := range []bool{true, false} {
			c.send(post("/quick/held", "a"))
			ctx := <-h.contexts
			if watched && ctx.Err() != nil {
				t.Fatal(ctx.Err())
			}
			if early {
				c.send(post("/quick", "b"))
			}
			h.release <- struct{}{}
			c.want(true, "a")
			awaitEnd(ctx, t)
			if !early {
				c.send(post("/quick", "b"))
			}
			c.want(true, "b")
		}
	}
}
