package kernel

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"gpserver/internal/model/gp"
)

var printed = map[string]string{
	" RBF() +linear*( periodic+(rq) ) ":               "rbf + linear * (periodic + rq)",
	"rbf(lengthscale=.5..5,variance~1e+21,isotropic)": "rbf(isotropic, lengthscale=0.5..5, variance~1e21)",
	"rbf(lengthscale~[1,2]) * (rq * rq)":              "rbf(lengthscale=[~1, ~2]) * rq * rq",
	`periodic(period=6d..2w~1w, on=["the day"])`:      `periodic(on="the day", period=6d..14d~7d)`,
	"wiener(origin=1970-01-03T12:00:00Z) + white":     "wiener(origin=2.5d) + white",
	"linear(on=[größe, dist.m], offset=[-1, 0])":      "linear(on=[größe, dist.m], offset=[-1, 0])",
}

var refused = map[string]string{
	"":                               "expected a term",
	"rfb":                            "rbf",
	"rbf linear":                     "%2B",
	"rbf(2)":                         "lengthscale=2",
	"rbf(period=2)":                  "it takes variance, lengthscale",
	"rbf(lengthscale=0)":             "lengthscale of rbf must be positive",
	"rbf(lengthscale=1e999)":         "too large",
	"rbf(lengthscale=5..1)":          "must rise",
	"rbf(lengthscale=1..2~3)":        "within its bounds",
	"rbf(variance=1, variance=2)":    "twice",
	"rbf(variance=[1, 2])":           "one number",
	"rbf(lengthscale=[1, 2])":        "2 values for 3 inputs",
	"rbf(on=b)":                      `no input "b"`,
	"rbf(on=[a, A])":                 "twice",
	"linear(offset~1)":               "not learned",
	"linear(on=shop)":                "only categories",
	"wiener":                         "wiener(on=a)",
	"periodic(period=1y)":            "does not measure a time input",
	"periodic(period=1mo)":           "not a unit",
	"white":                          "constant + white",
	"rbf * white":                    "top-level",
	"rbf + white + white":            "once",
	strings.Repeat("(", 17) + "rbf":  "16 deep",
	strings.Repeat("rq+", 32) + "rq": "32 terms",
}

func read(text string) (*Kernel, error) {
	e, err := Parse(text)
	if err != nil {
		return nil, err
	}
	if e, _, err = e.SplitNoise(); err != nil {
		return nil, err
	}
	return Bind(e, testInputs, testRows(3, 1))
}

func TestPrinting(t *testing.T) {
	for text, want := range printed {
		if e, err := Parse(text); err != nil || e.String() != want {
			t.Errorf("%s: got %v, %v; want %s", text, e, err, want)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for text, want := range refused {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want it to mention %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seeds := range []map[string]string{printed, refused} {
		for text := range seeds {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if e, err := Parse(text); err == nil {
			if again, err := Parse(e.String()); err != nil || !reflect.DeepEqual(again, e) {
				t.Fatalf("%q prints as %q, which reads as %q, %v", text, e, again, err)
			}
		}
		k, err := read(text)
		if problem, ok := errors.AsType[*gp.Error](err); err != nil && (!ok || problem.Field != "/kernel" || len(problem.Detail) > 1500) {
			t.Fatalf("%q gives the error %#v", text, err)
		}
		if err == nil {
			if _, err := read(k.String()); err != nil {
				t.Fatalf("%q is bound as %q, which is refused: %v", text, k, err)
			}
		}
	})
}
