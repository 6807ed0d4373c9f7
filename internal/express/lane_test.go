package express

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestAConnectionLeavesTheLaneAndComesBack(t *testing.T) {
	c := dial(t, listen(t, withLane(standard(echo))))
	longest := strings.Repeat("x", bufferSize)
	for _, step := range []struct {
		path, content string
		inLane        bool
	}{
		{"/quick", "a", true}, {"/quick", "the same head", true}, {"/quick", "", true}, {"/quick?q", "b", true}, {"/slow", "c", false},
		{"/slow", "d", false}, {"/quick", longest, true}, {"/quick", longest, true}, {"/quick", longest + "x", false}, {"/quick", "e", true},
	} {
		c.send(post(step.path, step.content)).want(step.inLane, step.content)
	}
}

func TestRequestsMayArriveInAnyPieces(t *testing.T) {
	address, random := listen(t, withLane(standard(echo))), rand.New(rand.NewPCG(1, 2))
	for _, piece := range []int{7, 100, 5000, 1 << 20} {
		var text strings.Builder
		var paths, contents []string
		for i := range 40 {
			path, content := []string{"/quick", "/quick", "/slow"}[random.IntN(3)], strings.Repeat(fmt.Sprint(i%10), random.IntN(min(piece, bufferSize)))
			text.WriteString(post(path, content, "Cookie: "+strings.Repeat("c", random.IntN(8)/7*min(piece, 9000))))
			paths, contents = append(paths, path), append(contents, content)
		}
		c := dial(t, address)
		go func() {
			for rest := text.String(); rest != "" && t.Context().Err() == nil; time.Sleep(time.Microsecond) {
				n, _ := io.WriteString(c, rest[:min(1+random.IntN(piece), len(rest))])
				rest = rest[n:]
			}
		}()
		for i, path := range paths {
			c.want(path == "/quick", contents[i])
		}
	}
}

// transcript returns what a server answers to text, on a connection that has had two requests for the lane.
func transcript(t testing.TB, address, text string) (answers []string) {
	c := dial(t, address)
	defer c.Close()
	for range 2 {
		must(c.send(post("/quick", "first")).receive())
	}
	_ = c.send(text).CloseWrite()
	for {
		a, err := c.receive()
		if err != nil {
			return answers
		}
		answers = append(answers, fmt.Sprint(a.status, " ", a.body))
	}
}

func FuzzTheLaneAnswersAsNetHTTPDoes(f *testing.F) {
	plain, laned := listen(f, standard(echo)), listen(f, withLane(standard(echo)))
	const start = "POST /quick HTTP/1.1\r\nHost: here\r\n"
	for _, text := range []string{
		post("/quick", "a longer body"),
		post("/quick", "ends with a new line") + "\r\n",
		post("/quick", "a", "Connection: close"),
		post("/quick", "a", "Expect: 100-continue"),
		post("/quick", "a", "Expect: nonsense"),
		post("/quick", "a", "Content-Length: 2"),
		post("/quick", "a", "content-length: 1") + start + "Content-Length: 2\r\ncontent-length: 1\r\n\r\nab",
		post("/quick", "a", "Transfer-Encoding : chunked"),
		post("/quick", "1\r\na\r\n0\r\n\r\n", "Transfer-Encoding: chunked"),
		post("/quick", "a", "Host: twice"),
		post("/quick", "a", "Folded: in", " two"),
		post("/quick", "a", "Bad: \x01"),
		post("/quick%zz", "a"),
		post("http://there/quick", "a"),
		start + "Content-Length: 005\r\n\r\nfirst",
		start + "Content-Length: +5\r\n\r\nfirst",
		start + "Content-Length: -1\r\n\r\n",
		start + "Content-Length: \r\n\r\n",
		start + "Content-Length: 99999999999999999999\r\n\r\n",
		start + "Content-Length: 4000\r\n\r\ncut short",
		start + "Content-Length: 5\nX: y\r\n\r\nfirst",
		"GET /quick HTTP/1.1\nHost: here\n\n",
		"GET /quick HTTP/1.1\r\n\r\n",
		"GET /quick HTTP/1.1\r\nHost: a b\r\n\r\n",
		"GET /quick HTTP/1.1\r\nHost: there\r\n\r\n",
		"GET http://here/quick HTTP/1.1\r\n\r\n",
		"GET /quick HTTP/1.0\r\n\r\n",
		"GET /quick HTTP/2.0\r\nHost: here\r\n\r\n",
		"nonsense\r\n\r\n",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.HasPrefix(text, "\r") || strings.HasPrefix(text, "\n") || len(text) > 2000 {
			t.Skip("the lane forgives more empty lines than net/http, and a long request that is refused may reset the connection")
		}
		text += post("/quick", "last")
		if got, want := transcript(t, laned, text), transcript(t, plain, text); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
	})
}

func TestALateBodyIsWaitedForUntilTheReadTimeout(t *testing.T) {
	server := standard(echo)
	server.ReadTimeout = 50 * time.Millisecond
	c := dial(t, listen(t, withLane(server)))
	c.send(post("/quick", "a")).want(true, "a")
	a := must(c.send(strings.TrimSuffix(post("/quick", "abc"), "c")).receive())
	if a.status != http.StatusBadRequest || !strings.Contains(a.body, " ab ") || !strings.Contains(a.body, "timeout") {
		t.Errorf("got %v", a)
	}
	c.wantClosed()
}

func TestAnIdleConnectionIsClosed(t *testing.T) {
	server := standard(echo)
	server.IdleTimeout = 20 * time.Millisecond
	c := dial(t, listen(t, withLane(server)))
	c.send(post("/quick", "a")).want(true, "a")
	c.wantClosed()
}
