package table

import (
	"errors"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"gpserver/internal/model/gp"
)

// request is a body as the api declares it.
type request struct {
	X      Table   `json:"x"`
	Y      Numbers `json:"y"`
	Noise  Noise   `json:"noise_variance"`
	Bounds Bounds  `json:"bounds"`
	Options
}

// parse reads a body, which is JSON if it starts with {"x" or {"b, and options written as a=b&c=d.
func parse(body, options string) (r request, err error) {
	for option := range strings.SplitSeq(options, "&") {
		name, value, _ := strings.Cut(option, "=")
		if _, err := r.Set(name, value); err != nil {
			return r, err
		}
	}
	if strings.HasPrefix(body, `{"x"`) || strings.HasPrefix(body, `{"b`) {
		err = json.Unmarshal([]byte(body), &r)
	} else {
		r.X, err = FromCSV([]byte(body), r.Options)
	}
	return r, err
}

func (r *request) labels() Labels { return Labels{Y: r.Y, Noise: r.Noise.PerRow} }

func train(body, options string) (gp.Data, []gp.Warning, error) {
	r, err := parse(body, options)
	if err != nil {
		return gp.Data{}, nil, err
	}
	return r.X.Training(r.labels(), r.Options)
}

func mustTrain(t testing.TB, body, options string) gp.Data {
	t.Helper()
	data, _, err := train(body, options)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func match(inputs []gp.Input, body, options string) (gp.Rows, error) {
	r, err := parse(body, options)
	if err != nil {
		return gp.Rows{}, err
	}
	x, _, err := r.X.Match(inputs, r.Options)
	return x, err
}

// show writes data as CSV with | between its lines, and the first letter of each input's type after its name.
func show(data gp.Data) string {
	inputs := make([]gp.Input, len(data.Inputs))
	for j, input := range data.Inputs {
		inputs[j] = input
		inputs[j].Name += ":" + string(input.Type[:1])
	}
	outputs := []Output{{data.Target, data.Y}}
	if data.Noise != nil {
		outputs = append(outputs, Output{"noise", data.Noise})
	}
	var text strings.Builder
	if err := WriteRows(&text, inputs, data.X, outputs); err != nil {
		return err.Error()
	}
	return strings.ReplaceAll(strings.TrimSpace(text.String()), "\n", "|")
}

// readCase is a file, and its training set as show writes it.
type readCase struct{ name, file, options, want string }

func wantRead(t *testing.T, cases []readCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if got := show(mustTrain(t, c.file, c.options)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

// wantError checks that err is the caller's, has the code, and holds each of the phrases.
func wantError(t *testing.T, err error, code string, phrases ...string) gp.Error {
	t.Helper()
	fault, ok := errors.AsType[*gp.Error](err)
	if !ok || fault.Code != code {
		t.Fatalf("got error %#v, want code %s", err, code)
	}
	for _, phrase := range phrases {
		if !strings.Contains(fault.Detail, phrase) {
			t.Errorf("%q lacks %q", fault.Detail, phrase)
		}
	}
	return *fault
}

// numbered repeats a line, with each # replaced by the numbers from 1 to count.
func numbered(line string, count int) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.ReplaceAll(line, "#", positionalName(i)[1:]))
	}
	return text.String()
}
