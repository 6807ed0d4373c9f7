package api

import "testing"

func TestSuggest(t *testing.T) {
	r := start(t, setup{})
	r.do("PUT /models/m", smallFit).want(201)
	suggest := func(body string) answer { return r.do("POST /models/m/suggest", body) }
	suggest(`{"goal": "explore", "candidates": [1, 5, 5.01, -1], "pending": [], "count": 2}`).want(200, `"x":[[5.01],[-1]]`, `"index":[2,3]`, `"version":1`)
	suggest(`{"goal": "explore", "bounds": [-1, 9], "pending": [9, 7, 5]}`).want(200, `"x":[[-1]]`)
	suggest(`{"candidates": [1], "pending": [1]}`).want(409, "space_exhausted")
	for body, at := range map[string]string{
		`{}`: "/bounds",
		`{"bounds": [[0, 1]], "candidates": [1]}`:   "/bounds",
		`{"bounds": [[0, 1], [0, 1]]}`:              "/bounds",
		`{"bounds": [[1, 0]]}`:                      "/bounds/0",
		`{"bounds": [[0, 1e300]]}`:                  "/bounds/0",
		`{"bounds": [[0, 1]], "goal": "best"}`:      "/goal",
		`{"bounds": [[0, 1]], "count": -1}`:         "/count",
		`{"bounds": [[0, 1]], "pending": [[1, 2]]}`: "/pending",
		`{"candidates": [1, null]}`:                 "/candidates/1",
		`{"candidates": []}`:                        "/candidates",
	} {
		suggest(body).want(422, `"field":"`+at)
	}

	r.do("PUT /models/m", `{"x": [{"day": "2024-01-01", "shop": "a"}, {"day": "2024-01-02", "shop": "b"}, {"day": "2024-01-03", "shop": "a"}],
		"y": [1, 2, 3], "kernel": "rbf(variance=1, lengthscale=[5, 1])", "noise_variance": 0.01}`).want(200)
	suggest(`{"goal": "explore", "bounds": [["2024-01-01", "2024-01-06"], null]}`).want(200, `"x":[["2024-01-06","b"]]`)
	suggest(`{"goal": "maximize", "candidates": [{"shop": "a", "day": "2024-01-01"}, {"shop": "a", "day": "2024-01-04"}]}`).want(200, `"index":[1]`)
}
