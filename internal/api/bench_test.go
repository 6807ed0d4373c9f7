package api

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// randomFit returns a body whose fit needs no optimisation.
func randomFit(rows, inputs int) string {
	random := rand.New(rand.NewPCG(1, 2))
	list := func(length int, item func() string) string {
		items := make([]string, length)
		for i := range items {
			items[i] = item()
		}
		return "[" + strings.Join(items, ",") + "]"
	}
	number := func() string { return fmt.Sprint(random.NormFloat64()) }
	return fmt.Sprintf(`{"x": %s, "y": %s, %s}`, list(rows, func() string { return list(inputs, number) }), list(rows, number), settings)
}

// benchmark times the handler without the network, from as many goroutines for each core as clients says.
func benchmark(b *testing.B, r *replica, clients int, method, path, body string) {
	b.ReportAllocs()
	b.SetParallelism(clients)
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			reply := httptest.NewRecorder()
			r.ServeHTTP(reply, must(http.NewRequest(method, r.url+path, strings.NewReader(body))))
			if reply.Code >= http.StatusAccepted {
				b.Errorf("got %s", reply.Body)
				return
			}
		}
	})
}

func BenchmarkPredictOneRow(b *testing.B) {
	r := start(b, setup{})
	r.do("PUT /models/m", randomFit(200, 8)).want(201)
	benchmark(b, r, 16, "POST", "/models/m/predict", `{"x": [[0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]]}`)
}

func BenchmarkStoreASmallModel(b *testing.B) {
	benchmark(b, start(b, setup{}), 1, "POST", "/models", randomFit(20, 2))
}
