package api

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"mime/multipart"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/prometheus/client_golang/prometheus"

	contract "gpserver/api"
	"gpserver/internal/express"
	"gpserver/internal/service"
	"gpserver/internal/service/budget"
	"gpserver/internal/store"
)

const (
	settings = `"kernel": "rbf(variance=1, lengthscale=1)", "noise_variance": 0.01, "prior_mean": 0`
	smallFit = `{"x": [0, 1, 2, 3], "y": [0, 0.8, 0.9, 0.1], ` + settings + `}`
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	document       = sync.OnceValue(func() *openapi3.T { return must(openapi3.NewLoader().LoadFromData([]byte(contract.OpenAPI))) })
	contractRoutes = sync.OnceValue(func() routers.Router {
		relative := *document()
		relative.Servers = nil
		return must(legacy.NewRouter(&relative))
	})
)

// replica is a whole server on a loopback port. It holds every reply, and every request that succeeds, to the contract.
type replica struct {
	*Server
	t   testing.TB
	url string
	log logBuffer
}

// setup holds what a test may choose about a replica.
type setup struct {
	store  string
	keys   string
	memory int64
}

func start(t testing.TB, with setup) *replica {
	r := &replica{t: t}
	log := slog.New(slog.NewJSONHandler(&r.log, nil))
	registry := prometheus.NewRegistry()
	db := must(store.Open(t.Context(), cmp.Or(with.store, filepath.Join(t.TempDir(), "test.db")), log))
	svc := must(service.Start(service.Config{
		Store: db, Budget: budget.New(cmp.Or(with.memory, 2<<30), func(int64) {}), Metrics: registry, Log: log,
	}))
	r.Server = New(Config{Service: svc, Keys: must(ParseKeys(with.keys)), LocalOnly: with.keys == "", Metrics: registry, Log: log})
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	server := express.New(&http.Server{Handler: r.Server, ReadTimeout: time.Minute, IdleTimeout: time.Minute}, Quick)
	go server.Serve(listener) //nolint:errcheck // only Shutdown ends it
	r.url = "http://" + listener.Addr().String()
	t.Cleanup(func() {
		http.DefaultClient.CloseIdleConnections()
		if err := server.Shutdown(context.Background()); err != nil {
			t.Error(err)
		}
		svc.Close()
		db.Close()
	})
	return r
}

type logBuffer struct {
	sync.Mutex
	text strings.Builder
}

func (l *logBuffer) Write(line []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.text.Write(line)
}

func (l *logBuffer) String() string {
	l.Lock()
	defer l.Unlock()
	return l.text.String()
}

type answer struct {
	t      testing.TB
	status int
	header http.Header
	body   string
}

// do sends a request such as "GET /models". Each header is written as "Name: value".
func (r *replica) do(line, body string, headers ...string) answer {
	r.t.Helper()
	build := func() *http.Request {
		method, path, _ := strings.Cut(line, " ")
		request := must(http.NewRequestWithContext(r.t.Context(), method, r.url+path, strings.NewReader(body)))
		request.Header.Set("Content-Type", "application/json")
		for _, header := range headers {
			name, value, _ := strings.Cut(header, ": ")
			request.Header.Set(name, value)
		}
		request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
		return request
	}
	reply, err := http.DefaultClient.Do(build())
	if err != nil {
		r.t.Fatalf("%s: %v", line, err)
	}
	defer reply.Body.Close()
	a := answer{t: r.t, status: reply.StatusCode, header: reply.Header, body: string(must(io.ReadAll(reply.Body)))}
	if err := holdToContract(build(), a); err != nil {
		r.t.Errorf("%s breaks the contract: %v", line, err)
	}
	return a
}

func holdToContract(request *http.Request, a answer) error {
	route, parameters, err := contractRoutes().FindRoute(request)
	if err != nil {
		return nil //nolint:nilerr // TestTheContractListsEveryRoute covers routes that it lacks
	}
	plainJSON := request.Header.Get("Content-Type") == "application/json" && request.Header.Get("Content-Encoding") == ""
	in := &openapi3filter.RequestValidationInput{Request: request, PathParams: parameters, Route: route, Options: &openapi3filter.Options{
		AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, ExcludeRequestBody: !plainJSON, SkipSettingDefaults: true,
	}}
	if a.status < http.StatusBadRequest {
		if err := openapi3filter.ValidateRequest(request.Context(), in); err != nil {
			return err
		}
		if route.Operation.Responses.Status(a.status) == nil {
			return &routers.RouteError{Reason: "the status is not listed"}
		}
	}
	return openapi3filter.ValidateResponse(request.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: in, Status: a.status, Header: a.header, Body: io.NopCloser(strings.NewReader(a.body)),
	})
}

// upload sends a table and fields, each written as "name=value", as curl -F does.
func (r *replica) upload(line, table string, fields []string, headers ...string) answer {
	r.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	must(io.WriteString(must(form.CreateFormFile("data", "table.csv")), table))
	for _, field := range fields {
		name, value, _ := strings.Cut(field, "=")
		must(io.WriteString(must(form.CreateFormField(name)), value))
	}
	form.Close()
	return r.do(line, body.String(), append(headers, "Content-Type: "+form.FormDataContentType())...)
}

// want checks the status, and that the body has each of the given texts.
func (a answer) want(status int, texts ...string) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Fatalf("got %d, want %d: %s", a.status, status, shorten(a.body))
	}
	for _, text := range texts {
		if !strings.Contains(a.body, text) {
			a.t.Errorf("%s is not in %.600s", text, a.body)
		}
	}
	return a
}

func (a answer) wantHeader(name, value string) answer {
	a.t.Helper()
	if got := a.header.Get(name); got != value {
		a.t.Errorf("%s is %q, want %q", name, got, value)
	}
	return a
}

// field returns one member of a JSON reply.
func field[T any](a answer, name string) (value T) {
	a.t.Helper()
	var members map[string]jsontext.Value
	if err := errors.Join(json.Unmarshal([]byte(a.body), &members), json.Unmarshal(members[name], &value)); err != nil {
		a.t.Fatalf("no %s in %s: %v", name, shorten(a.body), err)
	}
	return value
}
