package store

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"gpserver/internal/model/gp"
	"gpserver/internal/store/pgtest"
)

var quiet = slog.New(slog.DiscardHandler)

// suite holds the tests that every database must pass. Each gets the location of an empty one.
var suite = map[string]func(*testing.T, string){
	"replicas may start together":       testStartTogether,
	"rows come back as they went in":    testRows,
	"a failed change leaves nothing":    testRollback,
	"models have names and pages":       testModels,
	"only the current attempt counts":   testAttempts,
	"locked changes do not interleave":  testLocks,
	"receipts are unique and expire":    testReceipts,
	"a newer schema is left as it is":   testNewerSchema,
	"deleting a model deletes its rows": testDelete,
	"studies keep their trials":         testStudies,
}

func TestSQLite(t *testing.T) {
	for name, test := range suite {
		t.Run(name, func(t *testing.T) { test(t, filepath.Join(t.TempDir(), "odd #1? 100%.db")) })
	}
}

func TestPostgres(t *testing.T) {
	cluster := pgtest.Start(t)
	for name, test := range suite {
		t.Run(name, func(t *testing.T) { test(t, cluster.NewDatabase()) })
	}
}

func testStartTogether(t *testing.T, location string) {
	var replicas sync.WaitGroup
	for range 3 {
		replicas.Go(func() {
			s, err := Open(t.Context(), location, quiet)
			if err == nil {
				err = s.Close()
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	replicas.Wait()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, location string) *Store {
	s := must(Open(t.Context(), location, quiet))
	t.Cleanup(func() { s.Close() })
	return s
}

func update(t *testing.T, s *Store, change func(context.Context, *Tx) error) {
	t.Helper()
	if err := s.Update(t.Context(), func(tx *Tx) error { return change(t.Context(), tx) }); err != nil {
		t.Fatal(err)
	}
}

// addModel stores a model with a running fit, whose id is the model's, and whose lease has run out.
func addModel(t *testing.T, s *Store, id, name string) Fit {
	fit := Fit{ID: id, ModelID: id, State: Running, Lane: "long", Attempt: "first", Spec: "{}", Layout: "{}"}
	update(t, s, func(ctx context.Context, tx *Tx) error {
		must(tx.InsertModel(ctx, id, name))
		return tx.InsertFit(ctx, fit, -time.Second)
	})
	return fit
}

func numbered(from, to int) gp.Data {
	data := gp.Data{Inputs: make([]gp.Input, 2), X: gp.Rows{Width: 2}}
	for i := from; i < to; i++ {
		value := float64(i) / 3
		data.X.Values, data.Y, data.Noise = append(data.X.Values, value, -value), append(data.Y, 1e300*value), append(data.Noise, value+1)
	}
	return data
}

var numberedLayout = Layout{Inputs: make([]gp.Input, 2), PerRowNoise: true}

func testRows(t *testing.T, location string) {
	s := open(t, location)
	fit := addModel(t, s, "a", "")
	fitted := (chunksPerRead+1)*chunkBytes/numberedLayout.RowBytes() + 1
	update(t, s, func(ctx context.Context, tx *Tx) error {
		return errors.Join(tx.InsertRows(ctx, fit.ID, 0, "", numbered(0, fitted)), tx.InsertRows(ctx, fit.ID, fitted, "tip", numbered(fitted, fitted+2)))
	})
	for _, span := range [][2]int{{0, fitted}, {0, fitted + 2}, {fitted, fitted + 2}} {
		if got := must(s.Rows(t.Context(), fit.ID, numberedLayout, span[0], span[1])); !reflect.DeepEqual(got, numbered(span[0], span[1])) {
			t.Errorf("rows %v differ", span)
		}
	}
	if parent := must(s.Parent(t.Context(), fit.ID, fitted)); parent != "tip" {
		t.Errorf("parent is %q", parent)
	}
}

func testDelete(t *testing.T, location string) {
	s := open(t, location)
	fit := addModel(t, s, "a", "")
	update(t, s, func(ctx context.Context, tx *Tx) error {
		return errors.Join(tx.InsertRows(ctx, fit.ID, 0, "", numbered(0, 3)), tx.DeleteModel(ctx, "a"))
	})
	if _, err := s.Rows(t.Context(), fit.ID, numberedLayout, 0, 3); !errors.Is(err, ErrNotFound) {
		t.Errorf("reading the rows gave %v", err)
	}
}

func testRollback(t *testing.T, location string) {
	s, refusal := open(t, location), errors.New("refused")
	err := s.Update(t.Context(), func(tx *Tx) error {
		must(tx.InsertModel(t.Context(), "a", ""))
		return refusal
	})
	if heads := must(s.Heads(t.Context())); !errors.Is(err, refusal) || len(heads) > 0 {
		t.Errorf("got %v and the models %v", err, heads)
	}
}

func testModels(t *testing.T, location string) {
	s := open(t, location)
	addModel(t, s, "c", "")
	addModel(t, s, "a", "")
	addModel(t, s, "b", "sales")
	update(t, s, func(ctx context.Context, tx *Tx) error {
		if must(tx.InsertModel(ctx, "d", "sales")) {
			t.Error("a name was taken twice")
		}
		return errors.Join(tx.InsertFit(ctx, Fit{ID: "b2", ModelID: "b", State: Ready}, 0), tx.Advance(ctx, Head{ID: "b", Tip: "b2"}))
	})
	if head := must(s.Head(t.Context(), Ref{Name: "sales"})); head != (Head{ID: "b", Tip: "b2"}) {
		t.Errorf("head is %v", head)
	}
	page := must(s.Models(t.Context(), "a", 2))
	if len(page) != 2 || page[0].Serving.ID != "b2" || page[0].Pending.ID != "b" || page[0].Version != 1 || page[1].ID != "c" {
		t.Errorf("page is %+v", page)
	}
	if changed := must(s.ChangedHeads(t.Context(), time.Hour)); len(changed) != 3 || time.Since(page[0].Created).Abs() > time.Hour {
		t.Errorf("the clock is off: changed %v, created %v", changed, page[0].Created)
	}
}

func testAttempts(t *testing.T, location string) {
	s := open(t, location)
	stale := addModel(t, s, "a", "")
	lapsed := must(s.Lapsed(t.Context()))[0]
	lapsed.State, lapsed.Lapses = Queued, 1
	update(t, s, func(ctx context.Context, tx *Tx) error { return tx.EndAttempt(ctx, lapsed) })

	current := must(s.NextQueued(t.Context(), "long"))
	current.Attempt, stale.State = "second", Ready
	update(t, s, func(ctx context.Context, tx *Tx) error { return tx.Claim(ctx, current, time.Hour) })
	update(t, s, func(ctx context.Context, tx *Tx) error {
		for name, err := range map[string]error{
			"claim": tx.Claim(ctx, stale, time.Hour), "renew": tx.Renew(ctx, stale, time.Hour), "end": tx.EndAttempt(ctx, stale),
		} {
			if !errors.Is(err, ErrNotFound) {
				t.Errorf("%s by a stale attempt gave %v", name, err)
			}
		}
		return tx.Renew(ctx, current, time.Hour)
	})
	if lapsed := must(s.Lapsed(t.Context())); len(lapsed) > 0 || current.Lapses != 1 {
		t.Errorf("lapsed %v, current %+v", lapsed, current)
	}
}

func testLocks(t *testing.T, location string) {
	const changes = 20
	replicas := []*Store{open(t, location), open(t, location)}
	addModel(t, replicas[0], "a", "")
	var writers sync.WaitGroup
	for i := range changes {
		writers.Go(func() {
			err := replicas[i%2].Update(t.Context(), func(tx *Tx) error {
				fit := *must(tx.LockModel(t.Context(), Ref{ID: "a"})).Pending
				fit.Rows++
				return tx.ExtendFit(t.Context(), fit)
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if rows := must(replicas[0].Model(t.Context(), Ref{ID: "a"})).Pending.Rows; rows != changes {
		t.Errorf("%d of %d changes counted", rows, changes)
	}
}

func testReceipts(t *testing.T, location string) {
	s := open(t, location)
	update(t, s, func(ctx context.Context, tx *Tx) error {
		if !must(tx.InsertReceipt(ctx, "key", "first")) || must(tx.InsertReceipt(ctx, "key", "second")) {
			t.Error("a key must be taken exactly once")
		}
		return errors.Join(tx.SetOutcome(ctx, "key", "7"), tx.ExpireReceipts(ctx, 24*time.Hour))
	})
	if got := must(s.Receipt(t.Context(), "key")); got != (Receipt{Fingerprint: "first", Outcome: "7"}) {
		t.Errorf("receipt is %v", got)
	}
	update(t, s, func(ctx context.Context, tx *Tx) error { return tx.ExpireReceipts(ctx, -time.Second) })
	if _, err := s.Receipt(t.Context(), "key"); !errors.Is(err, ErrNotFound) {
		t.Errorf("an expired receipt gave %v", err)
	}
}

func testNewerSchema(t *testing.T, location string) {
	s := open(t, location)
	must(s.writers.Exec(`INSERT INTO gpserver_migrations (version_id, is_applied) VALUES (99999, true)`))
	s.Close()
	before, _ := os.ReadFile(location)
	if _, err := Open(t.Context(), location, quiet); err == nil || !strings.Contains(err.Error(), "newer gpserver") {
		t.Errorf("Open gave %v", err)
	}
	if after, _ := os.ReadFile(location); string(after) != string(before) {
		t.Error("the file has changed")
	}
}

func TestErrorsHoldNoPassword(t *testing.T) {
	for _, location := range []string{
		"postgres://user:hunter2@127.0.0.1:port/db", "mysql://user:hunter2@127.0.0.1/db", "host=127.0.0.1 password=hunter2",
		"postgres://user:hunter2@127.0.0.1/db?sslmode=perhaps",
	} {
		if _, err := Open(t.Context(), location, quiet); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %v", location, err)
		}
	}
}
