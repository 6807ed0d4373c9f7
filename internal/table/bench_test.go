package table

import (
	"io"
	"math/rand/v2"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"gpserver/internal/model/gp"
)

const benchColumns = 10

// benchBody writes rows of ten columns. Each form gives what stands before, between and after them.
func benchBody(rows int, start, rowStart, rowEnd, between, end string, cell func(random *rand.Rand, row, j int) string) []byte {
	random, body := rand.New(rand.NewPCG(5, 6)), []byte(start)
	for row := range rows {
		body = append(body, rowStart...)
		for j := range benchColumns {
			body = append(body, cell(random, row, j)...)
		}
		body = append(append(body[:len(body)-1], rowEnd...), between...)
	}
	return append(body[:len(body)-len(between)], end...)
}

func digits(count int) func(*rand.Rand, int, int) string {
	return func(random *rand.Rand, _, _ int) string {
		return strconv.FormatFloat(random.NormFloat64(), 'g', count, 64) + ","
	}
}

func saleCell(random *rand.Rand, row, j int) string {
	switch j {
	case 0:
		return time.Unix(1.7e9+60*int64(row), 0).UTC().Format("02.01.2006 15:04;")
	case 1:
		return "shop " + strconv.Itoa(random.IntN(5000)) + ";"
	}
	return strings.Replace(strconv.FormatFloat(random.NormFloat64(), 'g', 6, 64), ".", ",", 1) + ";"
}

var benchForms = []struct {
	name string
	body func(rows int) []byte
}{
	{"csv", func(n int) []byte { return benchBody(n, "a,b,c,d,e,f,g,h,i,j\n", "", "", "\n", "\n", digits(6)) }},
	{"csv-17-digits", func(n int) []byte { return benchBody(n, "a,b,c,d,e,f,g,h,i,j\n", "", "", "\n", "\n", digits(-1)) }},
	{"csv-dates-levels-commas", func(n int) []byte { return benchBody(n, "a;b;c;d;e;f;g;h;i;j\n", "", "", "\n", "\n", saleCell) }},
	{"json", func(n int) []byte { return benchBody(n, `{"x":[`, "[", "]", ",", `],"target":"x10"}`, digits(6)) }},
	{"json-17-digits", func(n int) []byte { return benchBody(n, `{"x":[`, "[", "]", ",", `],"target":"x10"}`, digits(-1)) }},
	{"json-records", func(n int) []byte {
		return benchBody(n, `{"x":[`, "{", "}", ",", `],"target":"j"}`, func(random *rand.Rand, row, j int) string {
			return `"` + string(rune('a'+j)) + `":` + digits(6)(random, row, j)
		})
	}},
}

func readBody(body []byte) (data gp.Data, err error) {
	var r request
	if body[0] == '{' {
		err = json.Unmarshal(body, &r)
	} else {
		r.X, err = FromCSV(body, r.Options)
	}
	if err == nil {
		data, _, err = r.X.Training(r.labels(), r.Options)
	}
	return data, err
}

// TestMemoryIsAnUpperBound counts all that is allocated, which is more than is ever held at once.
func TestMemoryIsAnUpperBound(t *testing.T) {
	const rows = 20_000
	bodies := map[string][]byte{
		"empty cells": []byte(numbered("c#,", 200) + "y\n" + strings.Repeat("1"+strings.Repeat(",", 200)+"1\n", rows)),
		"short cells": []byte(numbered("c#,", 200) + "y\n" + strings.Repeat(strings.Repeat("a,", 200)+"1\n", rows/4)),
		"empty lines": []byte("a,y\n1,1" + strings.Repeat("\n", 1e6) + "2,2\n"),
		"one digit":   []byte(`{"x":[` + strings.Repeat("1,", 1e5) + `1],"y":[` + strings.Repeat("1,", 1e5) + `1]}`),
	}
	for _, form := range benchForms {
		bodies[form.name] = form.body(rows)
	}
	for name, body := range bodies {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := readBody(body)
		runtime.ReadMemStats(&after)
		if took, bound := int64(after.TotalAlloc-before.TotalAlloc), Memory(body); err != nil || took > bound {
			t.Errorf("%s: took %d bytes of %d, with error %v", name, took, bound, err)
		}
	}
}

func BenchmarkReadMillionRows(b *testing.B) {
	for _, form := range benchForms {
		b.Run(form.name, func(b *testing.B) {
			body := form.body(1e6)
			b.SetBytes(int64(len(body)))
			b.ReportAllocs()
			for b.Loop() {
				if data, err := readBody(body); err != nil || data.Len() != 1e6 {
					b.Fatal(data.Len(), err)
				}
			}
		})
	}
}

func BenchmarkReadOneRow(b *testing.B) {
	for _, c := range []struct {
		name, body string
		inputs     []gp.Input
	}{
		{"numbers", `{"x": [[0.25, -1.5]]}`, plainInputs},
		{"record", `{"x": [{"day": "2024-01-31", "shop": "north", "größe": 1.5}]}`, shopInputs},
	} {
		b.Run(c.name, func(b *testing.B) {
			body := []byte(c.body)
			b.ReportAllocs()
			for b.Loop() {
				var r request
				if err := json.Unmarshal(body, &r); err != nil {
					b.Fatal(err)
				}
				if _, _, err := r.X.Match(c.inputs, r.Options); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkWriteMillionRows(b *testing.B) {
	data, err := readBody(benchForms[0].body(1e6))
	if err != nil {
		b.Fatal(err)
	}
	for name, write := range map[string]func() error{
		"csv":  func() error { return WriteRows(io.Discard, data.Inputs, data.X, []Output{{"y", data.Y}}) },
		"json": func() error { return json.MarshalWrite(io.Discard, Typed{data.Inputs, data.X}) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := write(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
