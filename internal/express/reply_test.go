package express

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestALongReplyIsStreamedAndAnAbortedOneIsCutOff(t *testing.T) {
	c := dial(t, listen(t, withLane(standard(func(w http.ResponseWriter, r *http.Request) {
		for range 1000 {
			fmt.Fprint(w, "0123456789abcdef")
		}
		if r.URL.Path == "/quick/abort" {
			panic(http.ErrAbortHandler)
		}
	}))))
	for range 2 {
		if a := must(c.send(post("/quick", "")).receive()); a.body != strings.Repeat("0123456789abcdef", 1000) {
			t.Fatalf("got %d bytes", len(a.body))
		}
	}
	if a, err := c.send(post("/quick/abort", "")).receive(); a.body == "" || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %d bytes and %v", len(a.body), err)
	}
}

func TestAReplyMayCloseItsConnection(t *testing.T) {
	c := dial(t, listen(t, withLane(standard(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Connection", "close")
		echo(w, r)
	}))))
	c.send(post("/quick", "a")).want(true, "a")
	c.wantClosed()
}

func TestAClientThatDoesNotReadMeetsTheWriteDeadline(t *testing.T) {
	failed := make(chan error)
	dial(t, listen(t, withLane(standard(func(w http.ResponseWriter, _ *http.Request) {
		err := http.NewResponseController(w).SetWriteDeadline(time.Now().Add(20 * time.Millisecond))
		for err == nil {
			_, err = w.Write(make([]byte, 1<<16))
		}
		failed <- err
	})))).send(post("/quick", ""))
	if err := <-failed; !strings.Contains(err.Error(), "timeout") {
		t.Error(err)
	}
}
