package api

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

const (
	asCSV   = "Content-Type: text/csv"
	wantCSV = "Accept: text/csv"
	sales   = "day,shop,units\n2024-01-01,north,3\n2024-01-02,south,5\n2024-01-03,north,4\n2024-01-04,south,6\n"
)

func zipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(io.WriteString(w, text))
	w.Close()
	return packed.String()
}

func TestBadInputIsNamedAndChangesNothing(t *testing.T) {
	r := start(t, setup{})
	r.do("PUT /models/m", smallFit).want(201)
	before := r.do("GET /models", "").body
	for _, c := range []struct {
		line, body string
		status     int
		named      string
	}{
		{"POST /models", ``, 422, `"/x"`},
		{"POST /models", `[1, 2]`, 400, "JSON object"},
		{"POST /models", `{"x": [1, 2`, 400, "JSON"},
		{"POST /models", `{"x": [1], "y": [1]} {}`, 400, "JSON"},
		{"POST /models", `{"x": [1], "y": [1], "y": [2]}`, 400, "duplicate"},
		{"POST /models", `{"x": [1, 2], "y": [1, null]}`, 422, `"/y/1"`},
		{"POST /models", `{"x": [[1, 2], [3]], "y": [1, 2]}`, 422, `"/x/1`},
		{"POST /models", `{"x": [1], "y": [1], "kernal": "rbf"}`, 422, "it takes date_format"},
		{"POST /models", `{"x": [1], "y": [1], "` + strings.Repeat("k", 1e5) + `": 1}`, 422, "unknown_field"},
		{"POST /models", `{"x": [1], "y": [1], "kernel": 3}`, 422, "kernel must be a string"},
		{"POST /models", `{"x": [1], "y": [1], "prior_mean": 1e999}`, 422, "finite number"},
		{"POST /models", `{"x": [1], "y": [1], "neighbors": 1.5}`, 422, "whole number"},
		{"POST /models", `@sales.csv`, 400, "curl"},
		{"POST /models", strings.ReplaceAll(sales, "\n", ""), 400, "curl"},
		{"POST /models?kernel=rbf", smallFit, 422, "given twice"},
		{"POST /models?wiat=1", smallFit, 422, "wiat"},
		{"POST /models?noise_variance=-1", `{"x": [1], "y": [1]}`, 422, `"/noise_variance"`},
		{"POST /models?noise_variance=low", `{"x": [1], "y": [1]}`, 422, `"/noise_variance"`},
		{"POST /models/m/predict", `{"x": [1], "level": 95}`, 422, `"/level"`},
		{"POST /models?wait=301", smallFit, 422, "0 to 300"},
		{"POST /models?wait=NaN", smallFit, 422, `"/wait"`},
		{"POST /models?delimiter=;", smallFit, 400, "%3B"},
		{"PUT /models/m", `{"x": [1], "y": [1], "kernel": "rfb"}`, 422, `"/kernel"`},
		{"GET /models?limit=0", ``, 422, `"/limit"`},
		{"GET /models?after=%00", ``, 422, "invalid_cursor"},
		{"GET /models/m/predict", ``, 422, "?x="},
		{"GET /models/m/predict?x=1&level=0", ``, 422, `"/level"`},
		{"POST /models/m/predict", `{"x": [[1, 2]]}`, 422, `"/x`},
		{"POST /models/m/predict", `{"x": [1], "outputs": []}`, 422, `"/outputs`},
		{"POST /models/m/predict", `{"x": [1], "outputs": ["std"]}`, 422, `"/outputs`},
		{"POST /models/m/observations", `{"x": [1, 2], "y": [1]}`, 422, `"/y"`},
		{"POST /models/m/observations", `{"x": [], "y": []}`, 422, `"/x"`},
		{"POST /models/m/sample", `{"x": [1], "count": 0}`, 422, `"/count"`},
		{"POST /models/m/sample", `{"x": [1, 2], "count": 9000000000000000000}`, 413, "numbers"},
		{"POST /models/m/sample", `{"x": [1], "seed": -1}`, 422, "not negative"},
		{"POST /proportion", `{"successes": 1}`, 422, `"/failures"`},
		{"POST /proportion", `{"successes": 1, "failures": 1, "prior": [1, null]}`, 422, `"/prior/1"`},
		{"PATCH /models/m", ``, 405, "GET, PUT, DELETE"},
		{"GET /modles", ``, 404, "/docs"},
	} {
		a := r.do(c.line, c.body).wantHeader("Content-Type", "application/problem+json")
		if a.status != c.status || !strings.Contains(a.body, c.named) || len(a.body) > 1500 {
			t.Errorf("%s %.60s: want %d and %s, got %.600s", c.line, c.body, c.status, c.named, a.body)
		}
	}
	r.do("GET /models", "").want(200, before)
}

func TestEveryWayToSendATableGivesTheSameModel(t *testing.T) {
	r := start(t, setup{})
	const query = "POST /models?kernel=matern32&noise_variance=0.5&target=units"
	records := `{"kernel": "matern32", "noise_variance": 0.5, "target": "units", "x": [
		{"day": "2024-01-01", "shop": "north", "units": 3}, {"day": "2024-01-02", "shop": "south", "units": 5},
		{"day": "2024-01-03", "shop": "north", "units": 4}, {"day": "2024-01-04", "shop": "south", "units": 6}]}`
	want := field[string](r.do("POST /models", records).want(201), "kernel")
	for name, a := range map[string]answer{
		"CSV":              r.do(query, sales, asCSV),
		"zipped CSV":       r.do(query, zipped(sales), asCSV, "Content-Encoding: gzip"),
		"zipped JSON":      r.do("POST /models", zipped(byteOrderMark+records), "Content-Encoding: gzip"),
		"a stated charset": r.do(query, strings.ReplaceAll(sales, "south", "s\xfcd"), asCSV+"; charset=latin1").want(201, "süd"),
		"a form":           r.upload("POST /models?target=units", sales, []string{"kernel=matern32", "noise_variance=0.5", "inputs=day,shop", "header=true"}),
	} {
		if got := field[string](a.want(201), "kernel"); got != want {
			t.Errorf("%s gave %s, want %s", name, got, want)
		}
	}
}

func TestCSVReplies(t *testing.T) {
	r := start(t, setup{})
	r.do("PUT /models/m?kernel=rbf", sales, asCSV).want(201)
	r.do("POST /models/m/observations", "Units,day,shop\n7,2024-01-05,east\n", asCSV).want(200, `"levels":["north","south","east"]`)
	r.do("GET /models/m/data", "", wantCSV).want(200, sales+"2024-01-05,east,7\n")

	const rows = "shop,note,day\neast,a,2024-01-09\n"
	r.do("POST /models/m/predict?outputs=interval_y,mean", rows, asCSV, wantCSV).
		want(200, "shop,note,day,interval_y_low,interval_y_high,mean\neast,a,2024-01-09,").wantHeader("X-Model-Version", "2")
	r.do("POST /models/m/predict", rows, asCSV, "Accept: text/csv;q=0.5, application/json").want(200, `{"mean":[`)
	r.do("POST /models/m/predict?outputs=cov_f", rows, asCSV, wantCSV).want(422, "not_tabular")
	r.do("POST /models/m/predict", strings.Replace(rows, "note", "mean", 1), asCSV, wantCSV).want(422, "mean")
}

func TestBodiesThatCannotBeRead(t *testing.T) {
	r := start(t, setup{memory: 64 << 20})
	r.do("POST /models", smallFit, "Content-Encoding: gzip").want(400, "Content-Encoding")
	r.do("POST /models", zipped(smallFit)[:40], "Content-Encoding: gzip").want(400, "unreadable_body")
	r.do("POST /models", smallFit, "Content-Encoding: br").want(415, "gzip")
	r.do("POST /models", smallFit, "Content-Type: multipart/form-data; boundary=b").want(400, "unreadable_body")
	r.do("POST /proportion", sales, asCSV).want(415, "JSON")
	r.upload("POST /models", sales, []string{"data=more"}).want(422, "two parts")
	r.do("POST /models", strings.Repeat(zipped(strings.Repeat(" ", 1<<20)), 100), "Content-Encoding: gzip").want(413, "--memory")

	conn := must(net.Dial("tcp", strings.TrimPrefix(r.url, "http://")))
	defer conn.Close()
	fmt.Fprint(conn, "POST /models HTTP/1.1\r\nHost: localhost\r\nContent-Length: 300000000\r\n\r\n")
	if line := must(bufio.NewReader(conn).ReadString('\n')); !strings.Contains(line, "413") {
		t.Errorf("a body that is announced as too large got %s", line)
	}
}

func TestTheBodyLimitIsOnTheUnpackedSize(t *testing.T) {
	bomb := strings.Repeat(zipped(strings.Repeat(" ", 1<<20)), 257)
	start(t, setup{}).do("POST /models", bomb, "Content-Encoding: gzip").want(413, "body_too_large")
}

func TestOnlyASlowClientIsCutOff(t *testing.T) {
	for bytesPerSecond, wantCut := range map[int]bool{slowestRate / 4: true, slowestRate: false} {
		synctest.Test(t, func(t *testing.T) {
			client, server := net.Pipe()
			defer server.Close()
			go func() {
				defer client.Close()
				for range 100 {
					time.Sleep(time.Second)
					if _, err := client.Write(make([]byte, bytesPerSecond)); err != nil {
						return
					}
				}
			}()
			_, err := io.ReadAll(&pacedBody{ReadCloser: server, w: deadlines{conn: server}})
			if cut := err != nil && toProblem(bodyError(err)).Status == http.StatusRequestTimeout; cut != wantCut {
				t.Errorf("at %d bytes a second, reading gave %v", bytesPerSecond, err)
			}
			server.Close()
			time.Sleep(time.Minute)
		})
	}
}

type deadlines struct {
	http.ResponseWriter
	conn net.Conn
}

func (d deadlines) SetReadDeadline(at time.Time) error { return d.conn.SetReadDeadline(at) }

func TestLargeBodiesThatArriveTogetherTakeTurns(t *testing.T) {
	r := start(t, setup{memory: 48 << 20})
	r.do("PUT /models/m", smallFit).want(201)
	rows := "x1\n" + strings.Repeat("0.123456789012345678\n", 100_000)
	var callers sync.WaitGroup
	for range 12 {
		callers.Go(func() { r.do("POST /models/m/predict?outputs=mean", rows, asCSV, wantCSV).want(200) })
	}
	callers.Wait()
}

func TestDownloadedDataEndsWithItsTarget(t *testing.T) {
	r := start(t, setup{})
	r.do("PUT /models/m", `{"x": [1, 2], "y": [3, 5], "noise_variance": [0.1, 0.2]}`).want(201)
	r.do("GET /models/m/data", "", wantCSV).want(200, "x1,noise_variance,y\n1,0.1,3\n")
}

func TestAnOptionMayLackItsLeadingZero(t *testing.T) {
	r := start(t, setup{})
	r.do("POST /proportion?level=.5", `{"successes": 1, "failures": 1}`).want(200, `"level":0.5`)
}
