package e2e

import (
	"testing"
	"time"

	"gpserver/internal/store/pgtest"
)

func TestReplicasBehindNginxLoseNothing(t *testing.T) {
	database := pgtest.Start(t)
	store := database.NewDatabase()
	replicas := make([]*Server, 3)
	for i := range replicas {
		replicas[i] = Start(t, "--store", store, "--api-keys", apiKey, "--memory", "1GiB")
		replicas[i].Key = apiKey
	}
	proxy := startProxy(t, replicas...)
	books := newLedger(t, proxy)

	phase := func(name string, c caller, events func(*traffic)) {
		t.Log(name)
		withTraffic(t, c, books.steps(), events)
		for _, replica := range replicas {
			books.audit(t, replica.Client)
		}
		t.Logf("so far %d rows added, %d replacements and %d new models", books.rowsSent.Load(), books.swapVersion-1, len(books.created))
	}

	phase("a rolling restart, in which no request may fail", caller{Client: proxy}, func(tr *traffic) {
		for _, replica := range replicas {
			replica.Stop()
			tr.flow()
			replica.Resume()
		}
	})

	phase("kill -9 of two replicas", caller{Client: proxy, retries: true}, func(tr *traffic) {
		replicas[0].Kill()
		replicas[1].Kill()
		tr.flow()
		replicas[0].Resume()
		replicas[1].Resume()
	})

	phase("a crash of the database", caller{Client: proxy, retries: true}, func(*traffic) {
		database.Crash()
		for _, replica := range replicas {
			reply, err := replica.Do("GET", "/models/swap/predict?x=0", nil)
			if !asksForRetry(reply) || isReady(replica.Client) {
				t.Errorf("without its database, a replica was ready or gave %s (error: %v)", reply, err)
			}
		}
		time.Sleep(time.Second)
		database.Resume()
	})
}
