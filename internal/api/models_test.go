package api

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTheLifeOfAModel(t *testing.T) {
	r := start(t, setup{})
	created := r.do("POST /models", smallFit).want(201, `"status":"ready"`, `"name":null`, `"pending":null`).wantHeader("ETag", `"1"`)
	path := "/models/" + field[string](created, "id")
	created.wantHeader("Location", path)
	if read := r.do("GET "+path, "").want(200); read.body != created.body {
		t.Errorf("created %s, but read %s", created.body, read.body)
	}

	posted := r.do("POST "+path+"/predict", `{"x": [1, 50]}`, "Content-Type: application/x-www-form-urlencoded").want(200)
	mean, varY := field[[]float64](posted, "mean"), field[[]float64](posted, "var_y")
	if math.Abs(mean[0]-0.8) > 0.02 || math.Abs(varY[1]-1.01) > 1e-12 {
		t.Errorf("predicted %s", posted.body)
	}
	r.do("GET "+path+"/predict?x=1&x=50", "").want(200, posted.body)

	r.do("POST "+path+"/observations", `{"x": [4], "y": [-0.7]}`).want(200, `"n":5`).wantHeader("ETag", `"2"`)
	r.do("GET "+path+"/data", "").want(200, `"x":[[0],[1],[2],[3],[4]]`, `"y":[0,0.8,0.9,0.1,-0.7]`)
	r.do("PUT "+path, smallFit).want(200, `"n":4`, `"version":3`)
	r.do("DELETE "+path, "").want(204)
	r.do("GET "+path+"/predict?x=1", "").want(404, "model_not_found")
}

func TestNames(t *testing.T) {
	r := start(t, setup{})
	id := field[string](r.do("PUT /models/sales.v1", smallFit).want(201), "id")
	r.do("PUT /models/sales.v1", smallFit).want(200, id, `"version":2`)
	r.do("GET /models/"+strings.ToUpper(id), "").want(200, `"name":"sales.v1"`)
	r.do("POST /models?name=sales.v1", smallFit).want(409, "name_taken")
	r.do("PUT /models/sales.v1?name=other", smallFit).want(422, "invalid_name")
	for _, name := range []string{"-a", "a%00b", "a%2Fb", strings.Repeat("a", 64), "00000000-0000-0000-0000-000000000000"} {
		r.do("PUT /models/"+name, smallFit).want(422, "invalid_name")
		r.do("POST /models?name="+name, smallFit).want(422, "invalid_name")
		r.do("GET /models/"+name, "").want(404)
	}
}

func TestPagesHoldEveryModelOnceInOrder(t *testing.T) {
	r := start(t, setup{})
	r.do("GET /models", "").want(200, `{"models":[],"next":null}`)
	var want, got []string
	for range 6 {
		want = append(want, field[string](r.do("POST /models", smallFit), "id"))
	}
	for after := new(""); after != nil; {
		page := r.do("GET /models?limit=3&after="+*after, "").want(200)
		for _, m := range field[[]map[string]any](page, "models") {
			got = append(got, m["id"].(string))
		}
		after = field[*string](page, "next")
	}
	if !slices.Equal(got, want) {
		t.Errorf("listed %v, want %v", got, want)
	}
}

func TestPreconditions(t *testing.T) {
	r := start(t, setup{})
	r.do("PUT /models/m", smallFit, "If-Match: *").want(412)
	r.do("PUT /models/m", smallFit, "If-None-Match: *").want(201)
	r.do("PUT /models/m", smallFit, "If-None-Match: *").want(412)
	for version, tag := range []string{`"1"`, `2`, `W/"3"`, `"9", "4"`, `*`} {
		r.do("PUT /models/m", smallFit, "If-Match: "+tag).want(200, fmt.Sprintf(`"version":%d`, version+2))
	}
	r.do("PUT /models/m", smallFit, "If-Match: nonsense").want(412)
	r.do("POST /models/m/observations", `{"x": [4], "y": [1]}`, `If-Match: "5"`).want(412, "version 6")
	r.do("DELETE /models/m", "", `If-Match: "5"`).want(412)
	r.do("DELETE /models/m", "", `If-Match: "6"`).want(204)
}

func TestARetriedChangeGetsTheFirstAnswer(t *testing.T) {
	r := start(t, setup{keys: "one,two"})
	one, two, key := "Authorization: Bearer one", "Authorization: Bearer two", "Idempotency-Key: k"
	for _, change := range []struct {
		line, body, condition string
		status                int
	}{
		{"POST /models?name=m", smallFit, "Accept: */*", 201},
		{"PUT /models/m", smallFit, `If-Match: "1"`, 200},
		{"POST /models/m/observations", `{"x": [4], "y": [1]}`, `If-Match: "2"`, 200},
		{"DELETE /models/m", "", `If-Match: "3"`, 204},
	} {
		first := r.do(change.line, change.body, one, key, change.condition).want(change.status)
		r.do(change.line, change.body, one, key, change.condition).want(change.status, first.body)
	}
	r.do("POST /models?name=other", smallFit, one, key).want(422, "idempotency_key_reused")
	r.do("POST /models?name=other", smallFit, two, key).want(201)

	// Each form has a boundary of its own.
	first := r.upload("POST /models", "x,y\n1,2\n2,3\n", []string{"kernel=rbf"}, one, "Idempotency-Key: form").want(201)
	r.upload("POST /models?wait=9", "x,y\n1,2\n2,3\n", []string{"kernel=rbf"}, one, "Idempotency-Key: form").want(201, first.body)
}

func TestWhatPendingFitsLookLike(t *testing.T) {
	r := start(t, setup{})
	r.do("PUT /models/old", smallFit).want(201)
	r.config.Service.Drain()

	r.do("PUT /models/new", smallFit).want(202, `"status":"fitting"`, `"queued":true`, `"kernel":null`)
	r.do("GET /models/new/predict?x=1", "").want(409, "not_ready").wantHeader("Retry-After", "2")
	r.do("PUT /models/old", smallFit).want(202, `"status":"ready"`, `"pending":{"status":"fitting"`)
	r.do("GET /models/old/predict?x=1", "").want(200, `"version":1`)
	r.do("POST /models/old/observations", `{"x": [4], "y": [1]}`).want(409, "fit_pending").wantHeader("Retry-After", "2")
}

func TestNoiseForEachRow(t *testing.T) {
	r := start(t, setup{})
	r.do("PUT /models/m", `{"x": [0, 1], "y": [1, 2], "kernel": "rbf", "noise_variance": [0.25, 0.75]}`).
		want(201, `"noise_variance":null`, `"mean_noise_variance":0.5`)
	for _, refit := range []string{"false", "true"} {
		r.do("POST /models/m/observations?refit="+refit, `{"x": [2], "y": [1]}`).want(422, "/noise_variance")
	}
	r.do("POST /models/m/observations", `{"x": [2, 3], "y": [1, 1], "noise_variance": 0.5, "refit": true}`).want(200)
	r.do("GET /models/m/data", "").want(200, `"noise_variance":[0.25,0.75,0.5,0.5]`)

	r.do("PUT /models/plain", smallFit).want(201)
	r.do("POST /models/plain/observations", `{"x": [2], "y": [1], "noise_variance": [1]}`).want(422, "/noise_variance")
}

func TestThePosteriorRoutes(t *testing.T) {
	r := start(t, setup{})
	r.do("PUT /models/m", smallFit).want(201)
	outputs := []string{"mean", "var_f", "var_y", "interval_f", "interval_y", "median", "cov_f", "cov_y", "gradient", "components"}
	all := r.do("GET /models/m/predict?x=0.5&x=9&level=0.5&outputs="+strings.Join(outputs, ","), "").want(200, outputs...)
	if far := field[[][]float64](all, "interval_f")[1]; math.Abs(far[1]-0.67449) > 1e-4 {
		t.Errorf("the central half of the prior is %v", far)
	}
	if only := r.do("POST /models/m/predict", `{"x": [1], "outputs": ["mean"]}`).want(200); strings.Contains(only.body, "var") {
		t.Errorf("got %s", only.body)
	}

	for _, line := range []string{"POST /models/m/sample", "POST /prior/sample?kernel=rbf"} {
		drawn := r.do(line, `{"x": [0, 1, 2], "count": 2}`).want(200)
		r.do(line, fmt.Sprintf(`{"x": [0, 1, 2], "count": 2, "seed": %d}`, field[uint64](drawn, "seed"))).want(200, drawn.body)
		if samples := field[[][]float64](drawn, "samples"); len(samples) != 2 || len(samples[0]) != 3 {
			t.Errorf("drew %v", samples)
		}
	}
	r.do("GET /models/m/diagnostics?level=0.8", "").want(200, `"level":0.8`, `"relevance":[{"input":"x1"`)
	r.do("POST /models/m/score", `{"x": [1, 2], "y": [0.8, 0.9]}`).want(200, `"n":2`, `"coverage":1`)
	r.do("POST /models/m/compare", `{"kernels": ["matern12", "rbf"]}`).want(200, `"candidates":[{"kernel":"matern12`)
	r.do("POST /proportion", `{"successes": 2, "failures": 0}`).want(200, `"mean":0.75`)
}

func TestApproximationsReportTheirSizeAndAgreeAcrossReplicas(t *testing.T) {
	with := setup{store: filepath.Join(t.TempDir(), "shared.db")}
	first, second := start(t, with), start(t, with)
	for _, size := range []string{"inducing_points", "neighbors"} {
		first.do("PUT /models/"+size+"?"+size+"=8", strings.Replace(randomFit(40, 1), `"prior_mean": 0`, `"prior_mean": null`, 1)).want(201, `"`+size+`":8`)
		predict := "GET /models/" + size + "/predict?x=0.3"
		second.do(predict, "").want(200)
		for row := range 3 {
			first.do("POST /models/"+size+"/observations", fmt.Sprintf(`{"x": [0.%d], "y": [1]}`, row)).want(200)
		}
		if a, b := field[[]float64](first.do(predict, ""), "mean"), field[[]float64](second.do(predict, ""), "mean"); math.Abs(a[0]-b[0]) > 1e-8 {
			t.Errorf("with %s, one replica predicts %v and the other %v", size, a, b)
		}
	}
}
