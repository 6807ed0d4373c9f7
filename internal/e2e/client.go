package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"testing"
)

var httpClient = &http.Client{Timeout: patience, Transport: &http.Transport{MaxIdleConnsPerHost: 128}}

// Client calls one address with JSON.
type Client struct {
	URL string // such as http://127.0.0.1:8080
	Key string // the API key, if any
}

// Reply is a whole HTTP reply.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// OK reports whether the status is 2xx.
func (r Reply) OK() bool { return r.Status/100 == 2 }

func (r Reply) String() string { return fmt.Sprintf("%d %.500s", r.Status, r.Body) }

// Do sends body as JSON, unless it is nil. header holds names and values in turn.
func (c Client) Do(method, path string, body any, header ...string) (Reply, error) {
	var content bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&content).Encode(body); err != nil {
			return Reply{}, err
		}
	}
	request, err := http.NewRequest(method, c.URL+path, &content)
	if err != nil {
		return Reply{}, err
	}
	if c.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.Key)
	}
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	response, err := httpClient.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	return Reply{Status: response.StatusCode, Header: response.Header, Body: answer}, err
}

// Must is Do for a call that has to succeed. It decodes the reply into result, unless that is nil.
func (c Client) Must(t testing.TB, method, path string, body, result any) Reply {
	t.Helper()
	reply, err := c.Do(method, path, body)
	if err == nil && reply.OK() && result != nil {
		err = json.Unmarshal(reply.Body, result)
	}
	if err != nil || !reply.OK() {
		t.Fatalf("%s %s gave %s (error: %v)", method, path, reply, err)
	}
	return reply
}
