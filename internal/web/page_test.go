package web_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"gpserver/internal/e2e"
)

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %.500q", part, text)
		}
	}
}

func TestFromAFileToAForecastByKeyboard(t *testing.T) {
	b := open(t, 1200)
	b.visit("")
	b.see("Drop a CSV file")
	b.choose(filepath.Join(e2e.Root(t), "examples", "co2_weekly.csv"))
	b.see("1958-03-29", "-F data=@co2_weekly.csv -F target=ppm")
	b.look("fit")
	b.tabTo("More settings")
	b.press("\r\tco2\r")
	b.see("ppm from date", "2,225", "periodic(", "RMSE", "-F name=co2")
	b.seePlot("plot.svg")

	b.tabTo("To")
	b.press("2015-01-01\r")
	b.seePlot("to=2015-01-01")
	b.tabTo("Download PNG")
	b.press("\r")
	wantIn(t, b.downloaded("plot.png"), "PNG")
	b.tabTo("date")
	b.press("2001-12-29\r")
	b.see("Mean of ppm\n371.")
	wantIn(t, b.runCurl("/predict"), `"mean":[371.`)
	b.look("model")

	b.choose(b.write("future.csv", "date\n2005-01-01\n"))
	wantIn(t, b.downloaded("predictions.csv"), "date,mean,interval_f_low", "\n2005-01-01,37")
	b.tabTo("To")
	b.press("soon\r")
	b.see(`to: "soon"`)
}

func TestOddNamesStayTextOnANarrowScreenWithAKey(t *testing.T) {
	const target, input = `@it's; "$(echo x)" <b>bold</b>`, "price, net"
	b := open(t, 360, "--api-keys", "open-sesame")
	b.server.Key = "open-sesame"
	b.visit("")
	b.see("This server needs an API key.")
	b.press("wrong\r")
	b.see("does not accept")
	b.look("narrow-key")
	b.press("open-sesame\r")
	b.see("Drop a CSV file")

	lines := []string{`"price, net",shop,spare,"` + strings.ReplaceAll(target, `"`, `""`) + `"`, "1,north,1,"}
	for i := range 30 {
		lines = append(lines, fmt.Sprintf("%d,%s,%d,%.2f", i, []string{"north", "<i>south</i>"}[i%2], i%7, math.Sin(float64(i)/4)+float64(i%2+i%3)/4))
	}
	table := strings.Join(lines, "\n")
	const file = `my "shop's"; a,b.csv`
	b.write(file, table)
	evaluate[bool](b, fmt.Sprintf(`(() => {
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([%q], %q));
		return document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
	})()`, table, file))
	b.see("First rows", target, "<i>south</i>")
	b.tabTo("spare")
	b.press(" ")
	b.see("inputs=")
	b.look("narrow-fit")
	wantIn(t, b.runCurl("data=@"), fmt.Sprintf(`"target":%q`, target), `"inputs":[{"name":"price, net","type":"number"},{"name":"shop"`)

	b.tabTo("Fit")
	b.press("\r")
	b.see(target+" from "+input+", shop", "left out 1 of 31 rows", "RMSE")
	b.seePlot("plot.svg")
	b.look("narrow-model")
	b.tabTo("Picture")
	b.press(kb.ArrowDown)
	b.seePlot("kind=curve")
	b.runCurl("plot.svg")
	wantIn(t, b.downloaded("plot.svg"), "&lt;i&gt;south")
	if evaluate[bool](b, `document.querySelector("b, i") !== null || document.body.innerText.includes("open-sesame")`) {
		t.Error("the page has read a name as HTML, or shows the key")
	}
}

func TestControlCharactersInCommandsAreSpeltOut(t *testing.T) {
	b := open(t, 1200)
	b.visit("")
	command := evaluate[string](b, `import("./static/curl.js").then(({command}) => command({path: "", output: "a\x15'\nb"}))`)
	wantIn(t, command, `-o 'a'$'\x15'''\'''$'\x0A''b' `)
}

func TestAFitIsWatchedAndCancelled(t *testing.T) {
	b := open(t, 1200)
	b.visit("#/models")
	b.see("There are no models yet.")
	rng := rand.New(rand.NewPCG(1, 1))
	x, y := make([][16]float64, 5000), make([]float64, 5000)
	for i := range x {
		for j := range x[i] {
			x[i][j] = rng.Float64()
		}
		y[i] = math.Sin(9*x[i][0]*x[i][1]) + rng.Float64()
	}
	b.server.Must(t, "PUT", "/models/slow?wait=0", map[string]any{"x": x, "y": y, "kernel": "rbf + rq + matern32"}, nil)
	b.visit("#/models/slow")
	b.see("Fitting", "evaluations in")
	b.look("fitting")
	evaluate[bool](b, "(window.confirm = () => true)()")
	b.tabTo("Cancel and delete")
	b.press("\r")
	b.see("There are no models yet.")
	b.visit("#/models/slow")
	b.see("there is no model")
}

func TestListsLeadToAStudy(t *testing.T) {
	b := open(t, 1200)
	space := map[string]any{"goal": "minimize", "parameters": []map[string]any{{"name": "rate", "type": "float", "low": 0, "high": 1}}}
	for range 100 {
		b.server.Must(t, "POST", "/studies", space, nil)
	}
	b.server.Must(t, "PUT", "/studies/tuning", space, nil)
	var trials []map[string]any
	for i := range 20 {
		rate := math.Mod(0.618*float64(i), 1)
		trials = append(trials, map[string]any{"parameters": map[string]any{"rate": rate}, "value": 1 + math.Abs(rate-0.326)})
	}
	b.server.Must(t, "POST", "/studies/tuning/tell", map[string]any{"trials": trials}, nil)
	b.visit("#/studies")
	b.do(chromedp.Focus(chromedp.CSS(".scroll + button")))
	b.press("\r")
	b.see("tuning")
	b.look("studies")
	b.press("\r")
	b.see("minimize over rate", "Best trial", "0.326")
	b.seePlot("plot.svg")
	b.look("study")
}
