package api

import (
	"image/png"
	"strings"
	"testing"
)

const shopsTable = `date,"price, net",shop,sales
2024-01-01,1.5,north,10
2024-01-02,2.5,south,14
2024-01-03,2,north,11
2024-01-04,3,south,17
2024-01-05,1,north,9
`

func startShops(t *testing.T) *replica {
	r := start(t, setup{})
	r.upload("PUT /models/m", shopsTable, []string{"kernel=rbf + linear"}).want(201)
	return r
}

func TestPlotsShowWhatTheirOptionsAsk(t *testing.T) {
	r := startShops(t)
	for query, texts := range map[string][]string{
		"":                                   {"sales along each input", ">price, net<", ">south<"},
		"kind=curve&to=2025-01-01&level=0.8": {"sales by date", "Jul 2024", "the function, 80%", "shop = north"},
		"inputs=date&at=shop:south,%22price,+net:7%22": {"price, net = 7, shop = south"},
		"inputs=shop":                  {"sales by shop", ">north<"},
		"samples=3&components=true":    {"samples of f*", "rbf(variance=", "linear(variance="},
		"kind=map&from=,-5&to=,5":      {"sales by date and price, net", ">-4<", "data:image/png"},
		"kind=calibration&title=Shops": {"<title>Shops</title>", "5 rows. RMSE"},
	} {
		r.do("GET /models/m/plot.svg?"+query, "").want(200, texts...).
			wantHeader("Content-Type", "image/svg+xml").wantHeader("Content-Security-Policy", picturePolicy).wantHeader("X-Model-Version", "1")
	}
	r.do("GET /prior/plot.svg?kernel=rbf%2Bperiodic", "").want(200, "prior rbf+periodic", ">10<")
	r.do("GET /prior/plot.svg?kernel=periodic(on=day,period=1y)&input=day&from=2020-01-01&to=2030-01-01", "").want(200, ">2025<")
}

func TestAStudyIsPlotted(t *testing.T) {
	r := start(t, setup{})
	r.do("PUT /studies/s", `{"goal": "maximize", "parameters": [{"name": "a", "type": "float", "low": 0, "high": 1}]}`).want(201)
	r.do("GET /studies/s/plot.png", "").want(200, "PNG")
	r.do("POST /studies/s/tell", `{"trials": [{"parameters": {"a": 0.1}, "value": 7}, {"parameters": {"a": 0.2}, "failed": true}, {"parameters": {"a": 0.3}, "value": 2}]}`).want(200)
	r.do("GET /studies/s/plot.svg", "").want(200, "2 of 3 trials complete. The best value is 7.", ">failed<")
	r.do("GET /studies/s/plot.svg?kind=map", "").want(422)
}

func TestThePageNeedsNoKey(t *testing.T) {
	r := start(t, setup{keys: "secret"})
	if policy := r.do("GET /", "").want(200, "static/main.js").header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") {
		t.Errorf("the policy is %q", policy)
	}
	r.do("GET /static/main.js", "").want(200)
	for _, path := range []string{"/static/", "/static/none.js"} {
		r.do("GET "+path, "").want(404, "no_such_route")
	}
	r.do("GET /prior/plot.svg?kernel=rbf", "").want(401)
}

func TestAPNGHasTheSizeThatWasAskedFor(t *testing.T) {
	r := startShops(t)
	for _, path := range []string{"/models/m/plot.png?kind=curve&", "/prior/plot.png?kernel=rbf&"} {
		a := r.do("GET "+path+"width=400&height=320&scale=2", "").want(200).wantHeader("Content-Type", "image/png")
		if config := must(png.DecodeConfig(strings.NewReader(a.body))); config.Width != 800 || config.Height != 640 {
			t.Errorf("%s is %d by %d", path, config.Width, config.Height)
		}
	}
}

func TestBadPlotOptionsAreNamed(t *testing.T) {
	r := startShops(t)
	const model, prior = "/models/m/plot.svg?", "/prior/plot.png?"
	for path, option := range map[string]string{
		model + "kind=pie": "kind", model + "width=10": "width", model + "height=1e9": "height", model + "scale=0": "scale",
		model + "width=300&height=300": "height", model + "level=95": "level", model + "samples=1000": "samples", model + "colour=red": "colour",
		model + "inputs=cost": "inputs", model + "inputs=date,date": "inputs", model + "kind=map&inputs=date,shop": "inputs",
		model + "kind=curve&inputs=date,shop": "inputs", model + "kind=slices&samples=2": "samples", model + "inputs=shop&components=true": "components",
		model + "at=shop:west": "at", model + "at=shop": "at", model + "inputs=date&at=date:2024-01-01": "at",
		model + "to=2025-01-01": "to", model + "inputs=date&to=soon": "to", model + "inputs=date&to=2020-01-01": "to", model + "inputs=shop&from=north": "from",
		model + "inputs=%22price,+net%22&to=1e300": "to", model + "kind=calibration&to=3": "kind",
		prior: "kernel", prior + "kernel=rbg": "kernel", prior + "kernel=rbf&from=NaN": "from", prior + "kernel=rbf&from=-1e308&to=1e308": "to",
		prior + "kernel=rbf&samples=0": "samples", prior + "kernel=rbf&from=2020-01-01": "to",
	} {
		r.do("GET "+path, "").want(422, `"field":"/`+option+`"`).wantHeader("Content-Type", "application/problem+json")
	}
	r.do("GET "+model+"inputs=date&to=soon", "").want(422, `"to: \"soon\" is not a date`, `09:30:00Z"`)
	r.do("GET /models/none/plot.svg", "").want(404)
}

func TestColumnsAreReadAsAFitReadsThem(t *testing.T) {
	r := start(t, setup{})
	r.upload("POST /columns", byteOrderMark+"Tag;\"Preis; netto\";Ort\r\n31.01.2024;1,5;Köln\r\n01.02.2024;;Bonn\r\n", nil).want(200,
		`{"name":"Tag","numeric":false,"first":["31.01.2024","01.02.2024"]},{"name":"Preis; netto","numeric":true,"first":["1,5",""]},{"name":"Ort","numeric":false`)
	r.upload("POST /columns", "1,2\n3,4\n", []string{"header=true"}).want(200, `"name":"2"`)
	r.do("POST /columns", `{"x": [{"a": 1, "b": null}, {"a": 2, "b": "c"}]}`).want(200, `"first":["","c"]`)
	r.upload("POST /columns", "", nil).want(422)
}
