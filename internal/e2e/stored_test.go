package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"gpserver/internal/need"
	"gpserver/internal/store/pgtest"
)

// Each folder in testdata/stores holds what one store format looked like, on both databases, and what the
// server then answered. Those of a release never change. For a new format, add one with
//
//	go test ./internal/e2e -run StoreFormat -record v3
var record = flag.String("record", "", "the folder of testdata/stores to write")

const stores = "testdata/stores"

// exchange is a request that changes nothing, with its reply.
type exchange struct {
	Method, Path string
	Body, Reply  any
}

// shopRows returns a small table with a time, a category and a number, and a positive target.
func shopRows(from, to int, shops ...string) (x []object, y []float64) {
	for i := from; i < to; i++ {
		price := 1 + float64(i*i%7)/4
		x = append(x, object{"day": fmt.Sprintf("2024-%02d-%02d", 1+i/28, 1+i%28), "shop": shops[i%len(shops)], "price": price})
		y = append(y, math.Round(100*math.Exp(math.Sin(float64(i)/5)-price/2+float64(i%len(shops))/3))+float64(i%3))
	}
	return x, y
}

// fill stores every kind of model and a study, and returns requests that show them whole.
func fill(t *testing.T, s *Server) (exchanges []exchange) {
	x, y := shopRows(0, 40, "north", "süd")
	more, moreY := shopRows(40, 46, "north", "", "east")
	everyTerm := "rbf * periodic(on=day, period=1w) + rq(on=price) + linear(on=price) + wiener(on=day) + constant + matern12(on=shop) * matern32(isotropic)"
	for _, m := range []struct {
		name           string
		settings, adds object
	}{
		{"default", object{}, object{}},
		{"every-term", object{"kernel": everyTerm, "transform": "log"}, object{}},
		{"interpolating", object{"kernel": "matern12", "noise_variance": 0, "prior_mean": 50}, object{}},
		{"noise-by-row", object{"kernel": "matern52", "noise_variance": y}, object{"noise_variance": moreY}},
		{"refitted", object{"kernel": "matern32", "hyperprior": "none"}, object{"refit": true}},
		{"inducing", object{"kernel": "rbf", "inducing_points": 12}, object{}},
		{"vecchia", object{"kernel": "matern32", "neighbors": 10}, object{}},
	} {
		path := "/models/" + m.name
		m.settings["x"], m.settings["y"], m.adds["x"], m.adds["y"] = x, y, more, moreY
		s.Must(t, "PUT", path, m.settings, nil)
		s.Must(t, "POST", path+"/observations", m.adds, nil)
		fresh, _ := shopRows(44, 48, "east", "süd")
		exchanges = append(exchanges, exchange{Method: "GET", Path: path}, exchange{Method: "POST", Path: path + "/predict", Body: object{"x": fresh}})
	}
	s.Must(t, "PUT", "/studies/tuning", object{"goal": "minimize", "seed": 1, "parameters": []object{
		{"name": "rate", "type": "float", "low": 1e-4, "high": 1, "log": true},
		{"name": "depth", "type": "int", "low": 1, "high": 8},
		{"name": "unit", "type": "category", "choices": []string{"relu", "tanh"}},
	}}, nil)
	var asked struct{ Trials []struct{ ID any } }
	s.Must(t, "POST", "/studies/tuning/ask", object{"count": 3}, &asked)
	s.Must(t, "POST", "/studies/tuning/tell", object{"trials": []object{
		{"id": asked.Trials[0].ID, "value": 0.5}, {"id": asked.Trials[1].ID, "value": 0.25}, {"id": asked.Trials[2].ID, "failed": true},
	}}, nil)
	exchanges = append(exchanges, exchange{Method: "GET", Path: "/models/default/data"}, exchange{Method: "GET", Path: "/studies/tuning"})
	for i, e := range exchanges {
		s.Must(t, e.Method, e.Path, e.Body, &exchanges[i].Reply)
	}
	// This one is worked out by a new fit each time, so it is not part of what was stored.
	delete(exchanges[len(exchanges)-1].Reply.(object)["best"].(object), "predicted_value")
	return exchanges
}

func recordStores(t *testing.T) {
	folder, err := filepath.Abs(filepath.Join(stores, *record))
	succeed(t, err)
	succeed(t, os.Mkdir(folder, 0o755))
	url := pgtest.Start(t).NewDatabase()
	for name, store := range map[string]string{"sqlite": filepath.Join(t.TempDir(), "gp.db"), "postgres": url} {
		s := Start(t, "--store", store)
		text, err := json.Marshal(fill(t, s))
		succeed(t, err)
		succeed(t, os.WriteFile(filepath.Join(folder, name+".json"), text, 0o644))
		if s.Stop(); store == url {
			Run(t, folder, need.Tool(t, "pg_dump"), "--no-owner", "--format=custom", "--file", "postgres.dump", url)
		} else {
			Run(t, folder, need.Tool(t, "sqlite3"), store, "VACUUM INTO 'sqlite.db'")
		}
	}
}

func TestEveryStoreFormatStillOpens(t *testing.T) {
	if *record != "" {
		recordStores(t)
	}
	folders, _ := filepath.Glob(filepath.Join(stores, "*"))
	if len(folders) == 0 {
		t.Fatal("there are no stores")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder)+"/sqlite", func(t *testing.T) {
			dir := t.TempDir()
			succeed(t, os.CopyFS(dir, os.DirFS(folder)))
			replay(t, Start(t, "--store", filepath.Join(dir, "sqlite.db")), filepath.Join(folder, "sqlite.json"))
		})
		t.Run(filepath.Base(folder)+"/postgres", func(t *testing.T) {
			url := pgtest.Start(t).NewDatabase()
			Run(t, folder, need.Tool(t, "pg_restore"), "--no-owner", "--single-transaction", "--dbname", url, "postgres.dump")
			replay(t, Start(t, "--store", url), filepath.Join(folder, "postgres.json"))
		})
	}
}

// replay checks the recorded replies, and that what was stored can still be added to.
func replay(t *testing.T, s *Server, file string) {
	var exchanges []exchange
	succeed(t, json.Unmarshal([]byte(readFile(t, file)), &exchanges))
	for _, e := range exchanges {
		var got any
		s.Must(t, e.Method, e.Path, e.Body, &got)
		requireKept(t, e.Path, got, e.Reply)
	}
	x, y := shopRows(50, 51, "north")
	s.Must(t, "POST", "/models/default/observations", object{"x": x, "y": y, "refit": true}, nil)
	s.Must(t, "POST", "/studies/tuning/ask", object{}, nil)
}

// requireKept allows new fields, and rounding in numbers.
func requireKept(t *testing.T, where string, got, want any) {
	same := false
	switch want := want.(type) {
	case object:
		fields, _ := got.(object)
		for name, value := range want {
			requireKept(t, where+"/"+name, fields[name], value)
		}
		return
	case []any:
		items, _ := got.([]any)
		for i := 0; len(items) == len(want) && i < len(want); i++ {
			requireKept(t, fmt.Sprint(where, "/", i), items[i], want[i])
		}
		same = len(items) == len(want)
	case float64:
		number, ok := got.(float64)
		same = ok && math.Abs(number-want) <= 1e-7*(1+math.Abs(want))
	default:
		same = got == want
	}
	if !same {
		t.Errorf("%s is %v, and was %v", where, got, want)
	}
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
