package e2e

import (
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"gpserver/internal/need"
)

// figure looks up a number that a script printed as "label: number".
type figure func(label string) float64

// lessons says, for each example, what must be true of its output for it to teach what it claims.
var lessons = map[string]func(of figure) bool{
	"first-fit.sh": func(of figure) bool {
		return math.Abs(of("mean at 2.2")-0.8) < 0.1 && of("band at 9") > 3*of("band at 2.2")
	},
	"length-scale.sh": func(of figure) bool {
		return of("mean with 0.3") < 0.01 && of("mean with 3") > 0.9 && of("var_f with 3") < of("var_f with 1")
	},
	"prior-samples.sh": func(of figure) bool { return of("periodic from 0 to 2") < 1e-4 && of("wiener from 0 to 2") > 1e-4 },
	"interpolation.sh": func(of figure) bool {
		return math.Abs(of("mean at a point")-3) < 1e-6 && of("var_f at a point") < 1e-6 && of("var_f between points") > 0.01
	},
	"f-and-y.sh": func(of figure) bool {
		return of("var_f from 400 rows") < of("var_f from 4 rows")/50 && of("var_y from 400 rows") > 0.5
	},
	"extrapolation.sh": func(of figure) bool { return of("error of rbf + linear + periodic") < 0.2 && of("error of rbf") > 2 },
	"marginal-likelihood.sh": func(of figure) bool {
		return of("NLML when learned") < of("NLML at 1") && of("NLML at 1") < min(of("NLML at 0.2"), of("NLML at 5"))
	},
	"tune-learning-rate.sh": func(of figure) bool { return of(`"value"`) < 0.105 },
	"proportion.sh":         func(of figure) bool { return of("width after 1000") < of("width after 10")/5 },
	"co2-forecast.sh": func(of figure) bool {
		return math.Abs(of("ppm in May 2004")-379) < 3 && of("ppm in October 2004") < of("ppm in May 2004")-3
	},
}

func TestEachExampleTeachesItsLesson(t *testing.T) {
	need.Tool(t, "curl")
	need.Tool(t, "jq")
	t.Setenv("GPSERVER_URL", Start(t).URL)
	scripts, _ := filepath.Glob(filepath.Join(Root(t), "examples", "*.sh"))
	if len(scripts) != len(lessons) {
		t.Fatalf("there are %d scripts and %d lessons", len(scripts), len(lessons))
	}
	for _, script := range scripts {
		t.Run(filepath.Base(script), func(t *testing.T) {
			output := Run(t, t.TempDir(), need.Tool(t, "sh"), script)
			if !lessons[filepath.Base(script)](func(label string) float64 { return printed(t, output, label) }) {
				t.Errorf("the output does not show the lesson:\n%s", output)
			}
		})
	}
}

func printed(t *testing.T, output, label string) float64 {
	for line := range strings.Lines(output) {
		if rest, found := strings.CutPrefix(strings.TrimSpace(line), label+": "); found {
			if number, err := strconv.ParseFloat(strings.TrimSuffix(rest, ","), 64); err == nil {
				return number
			}
		}
	}
	t.Fatalf("no number for %q in:\n%s", label, output)
	return 0
}
