package api

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"gpserver/internal/store/pgtest"
)

func TestKeys(t *testing.T) {
	r := start(t, setup{keys: "# the team\nwriter-secret, reader-secret:read\r\n"})
	writer, reader := "Authorization: bearer writer-secret", "Authorization: Bearer reader-secret"
	for _, wrong := range []string{"Accept: */*", "Authorization: Bearer ", "Authorization: Bearer reader-secret:read", "Authorization: Basic writer-secret"} {
		r.do("GET /models", "", wrong).want(401).wantHeader("WWW-Authenticate", "Bearer")
	}
	r.do("PUT /models/m", smallFit, writer, "Host: gp.example").want(201)
	for _, line := range []string{"POST /models", "PUT /models/m", "DELETE /models/m", "POST /models/m/observations"} {
		r.do(line, smallFit, reader).want(403, "read_only_key")
	}
	r.do("POST /models/m/predict", `{"x": [1]}`, reader).want(200)
	for _, path := range []string{"/healthz", "/readyz", "/metrics"} {
		r.do("GET "+path, "").want(200)
	}
	for _, text := range []string{"secret:write", "a secret", ":read", "secret,secret:read"} {
		if _, err := ParseKeys(text); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestAKeylessServerIsForThisMachineAlone(t *testing.T) {
	r := start(t, setup{})
	r.do("POST /models", smallFit, "Origin: https://other.example").want(403, "cross_site")
	r.do("GET /models", "", "Sec-Fetch-Site: cross-site").want(403, "cross_site")
	r.do("GET /models", "", "Host: localhost.other.example").want(403, "foreign_host")
	r.do("POST /models", smallFit, "Origin: "+r.url, "Sec-Fetch-Site: same-origin").want(201)
	for _, host := range []string{"localhost", "LOCALHOST:80", "[::1]:8080"} {
		r.do("GET /models", "", "Host: "+host).want(200)
	}
}

func TestLogsAndMetricsHoldNoUserText(t *testing.T) {
	r := start(t, setup{keys: "private-key"})
	key := "Authorization: Bearer private-key"
	id := field[string](r.do("PUT /models/private-name", smallFit, key, "X-Request-Id: from-the-proxy").wantHeader("X-Request-Id", "from-the-proxy"), "id")
	r.do("GET /models/private-name/predict?x=1", "", key).want(200)
	r.do("GET /models/private-name/predict?x=private", "", key, "X-Request-Id: private text").want(422)
	r.do("private /private", "").want(404)

	metrics := r.do("GET /metrics", "").want(200,
		`gpserver_fit_matrix_size_sum{method="exact"} 4`, `gpserver_fit_duration_seconds_count{method="exact"} 1`,
		"gpserver_predict_duration_seconds_count 1", "gpserver_cache_bytes",
		`gpserver_http_requests_total{method="GET",route="/models/{id}/predict",status="422"} 1`).body
	log := r.log.String()
	if strings.Contains(metrics+log, "private") || strings.Contains(metrics, id) || !strings.Contains(log, `"request_id":"from-the-proxy"`) {
		t.Errorf("the log is %s", log)
	}
}

func TestARetiringReplicaIsNotReadyButServes(t *testing.T) {
	r := start(t, setup{})
	r.Retire()
	r.do("GET /readyz", "").want(503, "shutting_down")
	r.do("GET /healthz", "").want(200)
	r.do("GET /models", "").want(200)
}

func TestReplicasOnPostgres(t *testing.T) {
	cluster := pgtest.Start(t)
	with := setup{store: cluster.NewDatabase()}
	replicas := []*replica{start(t, with), start(t, with), start(t, with)}

	// Writers that race to create a name end with one model.
	var callers sync.WaitGroup
	for _, r := range replicas {
		callers.Go(func() {
			if a := r.do("PUT /models/m", smallFit); a.status >= 300 {
				a.want(409, "fit_cancelled")
			}
		})
	}
	callers.Wait()

	for step := range 9 {
		version := field[int](replicas[step%3].do("PUT /models/m", smallFit).want(200), "version")
		for _, r := range replicas {
			r.do("GET /models/m/predict?x=1", "").want(200, fmt.Sprintf(`"version":%d}`, version))
		}
	}

	const rows = 15
	for call := range 2 * rows {
		callers.Go(func() {
			row := 10 + call/2
			replicas[call%3].do("POST /models/m/observations", fmt.Sprintf(`{"x": [%d], "y": [1]}`, row), fmt.Sprint("Idempotency-Key: ", row)).want(200)
		})
	}
	callers.Wait()

	cluster.Crash()
	for _, line := range []string{"GET /readyz", "GET /models/m/predict?x=1", "POST /models"} {
		replicas[0].do(line, smallFit).want(503, "store_unavailable").wantHeader("Retry-After", "2")
	}
	cluster.Resume()
	for deadline := time.Now().Add(time.Minute); replicas[1].do("GET /models/m", "").status != 200 && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	replicas[1].do("GET /models/m", "").want(200, fmt.Sprintf(`"n":%d`, 4+rows))
}

func TestAnEscapedSlashSeparatesNothing(t *testing.T) {
	r := start(t, setup{})
	r.do("PUT /models/m", smallFit).want(201)
	r.do("HEAD /models/m/predict?x=1", "").want(200)
	r.do("GET /models%2Fm", "").want(404, "no_such_route")
	r.do("POST /models/m%2Fpredict", `{"x": [1]}`).want(405)
}
