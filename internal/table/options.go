package table

import (
	"encoding/csv"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"gpserver/internal/model/gp"
)

// Options choose columns and settle what a table leaves open. The zero value infers everything.
// Those that only a file can need are reached through Set alone.
type Options struct {
	Target      string `json:"target"`
	Inputs      List   `json:"inputs"`
	NoiseColumn string `json:"noise_column"`
	Types       List   `json:"types"` // each as name:type
	DateFormat  string `json:"date_format"`
	Missing     List   `json:"missing"` // further spellings of a missing value

	delimiter rune
	decimal   byte
	header    int // a line, or one of the constants below
	encoding  encoding.Encoding
}

const (
	headerUnknown = 0
	headerAbsent  = -1
	headerPresent = -2
)

var (
	delimiterNames = map[string]rune{"comma": ',', "semicolon": ';', "tab": '\t', `\t`: '\t', "space": ' ', "whitespace": ' ', "pipe": '|', "none": noDelimiter}
	decimalNames   = map[string]byte{".": '.', "point": '.', "dot": '.', ",": ',', "comma": ','}
	headerNames    = map[string]int{"true": headerPresent, "yes": headerPresent, "false": headerAbsent, "no": headerAbsent, "none": headerAbsent, "0": headerAbsent}
)

// Set takes one query parameter or form field, and reports whether it is a table's option.
// Setting a list again adds to it.
func (o *Options) Set(name, value string) (known bool, err error) {
	switch name {
	case "target":
		o.Target = value
	case "inputs":
		o.Inputs = append(o.Inputs, splitList(value)...)
	case "noise_column":
		o.NoiseColumn = value
	case "types":
		o.Types = append(o.Types, splitList(value)...)
	case "date_format":
		o.DateFormat = value
	case "missing":
		o.Missing = append(o.Missing, splitList(value)...)
	case "delimiter":
		err = o.setDelimiter(value)
	case "decimal":
		if o.decimal = decimalNames[strings.ToLower(value)]; o.decimal == 0 {
			err = badOption(name, value, "point or comma")
		}
	case "header":
		err = o.setHeader(value)
	case "encoding":
		if o.encoding, err = htmlindex.Get(value); err != nil {
			err = badOption(name, value, "the name of an encoding, such as windows-1252 or shift_jis")
		}
	default:
		return false, nil
	}
	return true, err
}

func (o *Options) setDelimiter(value string) error {
	if o.delimiter = delimiterNames[strings.ToLower(value)]; o.delimiter != 0 {
		return nil
	}
	if len(value) != 1 || !canDelimit(value[0]) {
		return badOption("delimiter", value, "comma, semicolon, tab, space, pipe, none or one sign such as :")
	}
	o.delimiter = rune(value[0])
	return nil
}

func (o *Options) setHeader(value string) error {
	if o.header = headerNames[strings.ToLower(value)]; o.header != headerUnknown {
		return nil
	}
	line, err := strconv.Atoi(value)
	if err != nil || line < 1 {
		return badOption("header", value, "true, false or the number of the line that names the columns")
	}
	o.header = line
	return nil
}

func badOption(name, value, wanted string) error {
	return gp.Errorf(gp.Invalid, "invalid_option", "%s is %s, but must be %s", name, gp.Quote(value), wanted).At("/" + name)
}

// List is an option with several entries. JSON gives it as a list, as comma-separated text,
// or as an object, whose members become name:value.
type List []string

// UnmarshalJSONFrom reads any of the three forms.
func (l *List) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	raw, err := dec.ReadValue()
	if err != nil {
		return err
	}
	if len(raw) > maxRowBytes {
		return gp.Errorf(gp.TooLarge, "invalid_option", "a list of columns may take at most %d bytes", maxRowBytes).At(string(dec.StackPointer()))
	}
	var text string
	var members map[string]string
	switch raw.Kind() {
	case '"':
		err = json.Unmarshal(raw, &text)
		*l = splitList(text)
	case '{':
		err = json.Unmarshal(raw, &members)
		for _, name := range slices.Sorted(maps.Keys(members)) {
			*l = append(*l, name+":"+members[name])
		}
	default:
		err = json.Unmarshal(raw, (*[]string)(l))
	}
	if err != nil {
		return badOption(dec.StackPointer().LastToken(), string(raw), "a list of strings")
	}
	return nil
}

func splitList(text string) []string {
	return slices.DeleteFunc(splitRow(text), func(entry string) bool { return entry == "" })
}

// splitRow splits text at its commas, except for those within double quotes.
func splitRow(text string) []string {
	cells := strings.Split(text, ",")
	if strings.Contains(text, `"`) {
		reader := csv.NewReader(strings.NewReader(strings.TrimSpace(text)))
		reader.LazyQuotes, reader.TrimLeadingSpace = true, true
		cells, _ = reader.Read() // with lazy quotes, only empty text fails
	}
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells
}
