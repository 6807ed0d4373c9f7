package api

import (
	"fmt"
	"math"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"gpserver/internal/store/pgtest"
)

const (
	unitX      = `{"name": "x", "type": "float", "low": 0, "high": 1}`
	mixedSpace = `"parameters": [{"name": "lr", "type": "float", "low": 1e-5, "high": 1, "log": true},
		{"name": "depth", "type": "int", "low": 1, "high": 8}, {"name": "a/b", "type": "category", "choices": ["relu", 2, true]}]`
)

type wireTrial struct {
	ID         string         `json:"id"`
	Parameters map[string]any `json:"parameters"`
	Value      *float64       `json:"value"`
}

func (r *replica) ask(study string, count int, headers ...string) []wireTrial {
	r.t.Helper()
	return field[[]wireTrial](r.do("POST /studies/"+study+"/ask", fmt.Sprintf(`{"count": %d}`, count), headers...).want(200), "trials")
}

func (r *replica) tell(study string, trial wireTrial, value float64) answer {
	r.t.Helper()
	trial.Value = &value
	return r.do("POST /studies/"+study+"/tell", `{"trials": [`+string(must(json.Marshal(trial)))+`]}`)
}

func TestTheLifeOfAStudy(t *testing.T) {
	r := start(t, setup{})
	body := `{"goal": "maximize", "seed": 3, ` + mixedSpace + `}`
	created := r.do("PUT /studies/s", body).want(201, `"best":null`, `"trials":[]`, `"seed":3`, `"lease_seconds":86400`)
	id := field[string](created, "id")
	created.wantHeader("Location", "/studies/"+id)
	r.do("PUT /studies/s", body).want(200, id)
	r.do("PUT /studies/s", strings.Replace(body, `"high": 8`, `"high": 9`, 1)).want(409, "study_differs", "depth")
	r.do("PUT /studies/s", `{`+mixedSpace+`}`).want(409, "study_differs", "maximize")
	r.do("POST /studies", `{"name": "s", `+mixedSpace+`}`).want(409, "name_taken")
	twin := field[string](r.do("POST /studies", body).want(201, `"name":null`), "id")

	var last answer
	for range 20 {
		trial, other := r.ask("s", 1)[0], r.ask(twin, 1)[0]
		if fmt.Sprint(trial.Parameters) != fmt.Sprint(other.Parameters) {
			t.Fatalf("one seed gave %v and %v", trial.Parameters, other.Parameters)
		}
		value := -math.Pow(math.Log10(trial.Parameters["lr"].(float64))+3, 2)
		last = r.tell("s", trial, value).want(200, `"state":"complete"`)
		r.tell(twin, wireTrial{Parameters: other.Parameters}, value).want(200, other.ID)
	}
	if best := field[struct {
		Value     float64 `json:"value"`
		Predicted float64 `json:"predicted_value"`
	}](last, "best"); best.Value < -0.01 || math.Abs(best.Predicted-best.Value) > 0.01 {
		t.Errorf("the best is %+v", best)
	}

	next := field[string](r.do("GET /studies?limit=1", "").want(200, id, `"trial_count":20`), "next")
	r.do("GET /studies?after="+next, "").want(200, twin, `"next":null`)
	r.do("DELETE /studies/s", "", `If-Match: "1"`).want(412)
	r.do("DELETE /studies/s", "").want(204)
	for _, line := range []string{"GET /studies/s", "DELETE /studies/" + id, "POST /studies/s/ask", "POST /studies/s/tell"} {
		r.do(line, "").want(404, "study_not_found")
	}
}

func TestBadStudiesAreRefused(t *testing.T) {
	r := start(t, setup{})
	for parameter, at := range map[string]string{
		`"type": "real", "low": 0, "high": 1`:                  "type",
		`"type": "float", "low": 0`:                            "high",
		`"type": "float", "low": null, "high": 1`:              "low",
		`"type": "float", "low": 1, "high": 1`:                 "high",
		`"type": "float", "low": 1e12, "high": 1000000000001`:  "high",
		`"type": "float", "low": -1e308, "high": 1e308`:        "low",
		`"type": "float", "low": 0, "high": 1, "log": true`:    "low",
		`"type": "float", "low": 0, "high": 1, "choices": [1]`: "choices",
		`"type": "int", "low": 0.5, "high": 3`:                 "low",
		`"type": "int", "low": 4, "high": 3`:                   "high",
		`"type": "category", "choices": []`:                    "choices",
		`"type": "category", "choices": ["a", "a"]`:            "choices/1",
		`"type": "category", "choices": [1, [2]]`:              "choices/1",
		`"type": "category", "choices": [null]`:                "choices/0",
		`"type": "category", "choices": ["a"], "log": true`:    "type",
	} {
		r.do("POST /studies", `{"parameters": [`+unitX+`, {"name": "culprit", `+parameter+`}]}`).want(422, "culprit", `"/parameters/1/`+at+`"`)
	}
	r.do("POST /studies", `{"parameters": [`+unitX+`, `+unitX+`]}`).want(422, "twice")
	r.do("POST /studies", `{"parameters": [{"name": "x", "type": "int", "low": 0, "high": 4, "step": 2}]}`).want(422, "/parameters/0/step")
	r.do("POST /studies", `{}`).want(422, "/parameters")
	r.do("POST /studies", `{"goal": "explore", `+mixedSpace+`}`).want(422, "/goal")
	r.do("POST /studies", `{"lease_seconds": 0, `+mixedSpace+`}`).want(422, "/lease_seconds")
	r.do("POST /studies", `{"name": "a b", `+mixedSpace+`}`).want(422, "invalid_name")
	r.do("POST /studies", `{"parameters": [`+strings.Repeat(unitX+",", 100)+unitX+`]}`).want(413, "too_many_parameters")
	r.do("POST /studies", `{"parameters": [`+strings.Repeat("{},", 600_000)+`{}]}`).want(413, "body_too_large")
	var choices []string
	for i := range 1000 {
		choices = append(choices, fmt.Sprintf(`"%0200d"`, i))
	}
	wordy := `"type": "category", "choices": [` + strings.Join(choices, ",") + `]}`
	r.do("POST /studies", `{"parameters": [{"name": "a", `+wordy+`, {"name": "b", `+wordy+`]}`).want(413, "space_too_large")
	r.do("GET /studies", "").want(200, `"studies":[]`)
}

func TestARefusedTellRecordsNothing(t *testing.T) {
	r := start(t, setup{})
	r.do("PUT /studies/s", `{`+mixedSpace+`}`).want(201)
	asked := r.ask("s", 2)
	r.tell("s", asked[1], 1).want(200)
	before := r.do("GET /studies/s", "").body
	refused := func(trial string, status int, texts ...string) {
		t.Helper()
		r.do("POST /studies/s/tell", `{"trials": [{"id": "`+asked[0].ID+`", "failed": true}, `+trial+`]}`).want(status, texts...)
	}
	for parameters, name := range map[string]string{
		`"lr": 2, "depth": 1, "a/b": 2`:              "lr",
		`"lr": "0.1", "depth": 1, "a/b": 2`:          "lr",
		`"lr": 0.1, "depth": 1.5, "a/b": 2`:          "depth",
		`"lr": 0.1, "a/b": 2`:                        "depth",
		`"lr": 0.1, "dpeth": 1, "a/b": 2`:            "dpeth",
		`"lr": 0.1, "depth": 1, "a/b": 2, "more": 1`: "more",
		`"lr": 0.1, "depth": 1, "a/b": "2"`:          "a~1b",
		`"lr": 0.1, "depth": 1, "a/b": [2]`:          "a~1b",
	} {
		refused(`{"value": 1, "parameters": {`+parameters+`}}`, 422, `"/trials/1/parameters/`+name+`"`)
	}
	told := `{"id": "` + asked[1].ID + `", `
	refused(told+`"value": null}`, 422, "/trials/1/value")
	refused(told+`"value": 1e999}`, 422, "/trials/1/value")
	refused(told+`"value": 1, "failed": true}`, 422, "/trials/1/value")
	refused(told+`"value": 2}`, 409, "trial_already_told")
	refused(`{"value": 1}`, 422, "invalid_trial")
	refused(`{"id": "other", "value": 1}`, 404, "trial_not_found")
	r.do("POST /studies/s/tell", `{"trials": []}`).want(422, "no_trials")
	r.do("POST /studies/s/ask", `{"count": 0}`).want(422, "/count")
	r.do("POST /studies/s/ask", `{"count": 101}`).want(413, "/count")
	r.tell("s", asked[1], 1).want(200)
	r.do("GET /studies/s", "").want(200, before)
}

func TestALostTrialExpiresAndMayStillReport(t *testing.T) {
	with := setup{store: filepath.Join(t.TempDir(), "kept.db")}
	r := start(t, with)
	r.do("PUT /studies/s", `{"lease_seconds": 0.001, "parameters": [{"name": "c", "type": "category", "choices": ["only"]}]}`).want(201)
	lost := r.ask("s", 5)
	time.Sleep(5 * time.Millisecond)
	r = start(t, with)
	r.do("GET /studies/s", "").want(200, `"state":"expired"`, `"trial_count":1`)
	r.ask("s", 1)
	r.tell("s", lost[0], 4).want(200, `"best":{"id":"`+lost[0].ID)
	r.do("POST /studies/s/ask", "").want(409, "space_exhausted")
}

func TestStudyCallsCountOnceAndNeedAWritingKey(t *testing.T) {
	r := start(t, setup{keys: "writer-secret,reader-secret:read"})
	writer, reader, key := "Authorization: Bearer writer-secret", "Authorization: Bearer reader-secret", "Idempotency-Key: k"
	body := `{"name": "s", "parameters": [{"name": "n", "type": "int", "low": 1, "high": 2}]}`
	for _, call := range [][2]string{
		{"POST /studies", body}, {"POST /studies/s/ask", `{"count": 2}`}, {"POST /studies/s/tell", `{"trials": [{"parameters": {"n": 1}, "value": 5}]}`},
	} {
		r.do(call[0], call[1], reader).want(403)
		first := r.do(call[0], call[1], writer, key)
		r.do(call[0], call[1], writer, key).want(first.status, first.body)
	}
	r.do("GET /studies/s", "", reader).want(200, `"trial_count":2`, `"predicted_value":5`)
	r.do("POST /studies/s/ask", `{"count": 1}`, writer, key).want(422, "idempotency_key_reused")
	r.do("DELETE /studies/s", "", writer).want(204)
	r.do("PUT /studies/s", body, writer).want(201)
	r.do("POST /studies/s/ask", `{"count": 2}`, writer, key).want(404)
}

func TestWorkersShareAStudyOnPostgres(t *testing.T) {
	const workers, rounds = 9, 6
	with := setup{store: pgtest.Start(t).NewDatabase()}
	replicas := []*replica{start(t, with), start(t, with), start(t, with)}
	var running sync.WaitGroup
	for worker := range workers {
		r := replicas[worker%3]
		running.Go(func() {
			if a := r.do("PUT /studies/s", `{"parameters": [{"name": "n", "type": "int", "low": 1, "high": 55}]}`); a.status != 201 {
				a.want(200)
			}
			for range rounds {
				trial := r.ask("s", 1)[0]
				replicas[(worker+1)%3].tell("s", trial, math.Abs(trial.Parameters["n"].(float64)-20)).want(200)
			}
		})
	}
	running.Wait()
	for _, r := range replicas {
		running.Go(func() { r.ask("s", 1, "Idempotency-Key: last") })
	}
	running.Wait()
	seen := map[any]bool{}
	trials := field[[]wireTrial](replicas[0].do("GET /studies/s", "").want(200), "trials")
	for _, trial := range trials {
		seen[trial.Parameters["n"]] = true
	}
	if len(trials) != workers*rounds+1 || len(seen) != len(trials) {
		t.Errorf("%d trials at %d points, want %d of each", len(trials), len(seen), workers*rounds+1)
	}
}

func TestTheExamplesOfStudiesWork(t *testing.T) {
	r := start(t, setup{})
	example := func(path string) string {
		return string(must(json.Marshal(document().Paths.Value(path).Post.RequestBody.Value.Content["application/json"].Example)))
	}
	r.do("PUT /studies/s", example("/studies")).want(201)
	r.do("POST /studies/s/ask", example("/studies/{id}/ask")).want(200)
	r.do("POST /studies/s/tell", example("/studies/{id}/tell")).want(200)
}

// BenchmarkTrial times an ask and a tell in studies of 30 trials, without the network.
func BenchmarkTrial(b *testing.B) {
	r := start(b, setup{})
	call := func(method, path, body string) answer {
		reply := httptest.NewRecorder()
		r.ServeHTTP(reply, httptest.NewRequest(method, "http://localhost"+path, strings.NewReader(body)))
		return answer{t: b, status: reply.Code, body: reply.Body.String()}
	}
	for i := 0; b.Loop(); i++ {
		study := fmt.Sprint("/studies/s", i/30)
		if i%30 == 0 {
			call("PUT", study, `{"seed": 1, "parameters": [`+unitX+`, {"name": "y", "type": "float", "low": 0, "high": 1}]}`).want(201)
		}
		trial := field[[]wireTrial](call("POST", study+"/ask", "").want(200), "trials")[0]
		value := math.Sin(5*trial.Parameters["x"].(float64)) * math.Cos(4*trial.Parameters["y"].(float64))
		call("POST", study+"/tell", fmt.Sprintf(`{"trials": [{"id": %q, "value": %g}]}`, trial.ID, value)).want(200)
	}
}
