package api

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"gpserver/internal/model/gp"
	"gpserver/internal/table"
)

const byteOrderMark = "\uFEFF"

// tabular is embedded in each request that has an x, which may then come as a table.
type tabular struct {
	X table.Table `json:"x"`
	table.Options
}

func (t *tabular) rows() *tabular { return t }

type hasRows interface{ rows() *tabular }

var (
	tableTypes = []string{"text/csv", "application/csv", "text/tab-separated-values"}
	strict     = json.RejectUnknownMembers(true)
)

// decode fills request, a pointer to a struct, from the query and the body. The struct's JSON
// names are also those of its query parameters and form fields. Any other name is an error.
func (x *exchange) decode(request any) error {
	options, err := url.ParseQuery(x.r.URL.RawQuery)
	if err != nil {
		return gp.Errorf(gp.Malformed, "malformed_query", "the query cannot be read (%s); write a semicolon as %%3B and %% as %%25", shorten(err.Error()))
	}
	var content []byte
	if x.r.Method == http.MethodPost || x.r.Method == http.MethodPut {
		content, err = x.decodeBody(request, options)
	} else {
		err = decodeQuery(request, options)
	}
	x.call.Unreserve(int64(cap(content)))
	if err != nil || !x.changes {
		return err
	}
	return x.countOnce(options, content)
}

// decodeQuery fills a request that has no body.
func decodeQuery(request any, options url.Values) (err error) {
	if with, ok := request.(hasRows); ok {
		if !options.Has("x") {
			return gp.Errorf(gp.Invalid, "missing_field", "x is missing: give one for each row, as in ?x=1.5,2&x=3,4").At("/x")
		}
		if with.rows().X, err = table.FromQuery(options["x"]); err != nil {
			return err
		}
		options.Del("x")
	}
	return setOptions(request, options)
}

// decodeBody returns the JSON or the table that it has read, and adds a form's fields to options.
func (x *exchange) decodeBody(request any, options url.Values) ([]byte, error) {
	body, size, err := x.openBody()
	if err != nil {
		return nil, err
	}
	kind, parameters, _ := mime.ParseMediaType(x.r.Header.Get("Content-Type"))
	if kind == "multipart/form-data" {
		return x.decodeForm(request, options, body, size, parameters["boundary"])
	}
	content, err := x.readAll(body, size)
	if err != nil {
		return nil, err
	}
	if slices.Contains(tableTypes, kind) {
		if charset := parameters["charset"]; charset != "" && !strings.EqualFold(charset, "utf-8") && !options.Has("encoding") {
			options.Set("encoding", charset)
		}
		return content, x.decodeTable(request, options, content)
	}
	if err := x.reserveForJSON(request, content); err != nil {
		return nil, err
	}
	if err := decodeJSON(request, content); err != nil {
		return nil, err
	}
	if with, ok := request.(hasRows); ok && !with.rows().X.Given() {
		return nil, gp.Errorf(gp.Invalid, "missing_field",
			`x is missing: send JSON such as {"x": [1, 2, 3]}, or a table with curl -F data=@FILE`).At("/x")
	}
	return content, setOptions(request, options)
}

func (x *exchange) reserveForJSON(request any, content []byte) (err error) {
	needed := table.Memory(content)
	if with, ok := request.(hasNesting); ok {
		if needed, err = with.memory(content); err != nil {
			return err
		}
	}
	return x.call.Reserve(x.ctx, needed, "reading the body")
}

func (x *exchange) decodeForm(request any, options url.Values, body io.Reader, size int64, boundary string) ([]byte, error) {
	data, err := x.readForm(body, size, boundary, options)
	if err != nil {
		return nil, err
	}
	if data != nil {
		return data, x.decodeTable(request, options, data)
	}
	if _, needsRows := request.(hasRows); needsRows {
		return nil, gp.Errorf(gp.Invalid, "missing_field", "the form has no table: use curl -F data=@FILE").At("/data")
	}
	return nil, setOptions(request, options)
}

func (x *exchange) decodeTable(request any, options url.Values, content []byte) (err error) {
	with, ok := request.(hasRows)
	if !ok {
		return refuse(http.StatusUnsupportedMediaType, "table_not_accepted", "this call takes no table; send JSON")
	}
	if options.Has("x") {
		return gp.Errorf(gp.Invalid, "repeated_field", "the table is x; to choose its columns, use inputs and target").At("/x")
	}
	if err := setOptions(request, options); err != nil {
		return err
	}
	if err := x.call.Reserve(x.ctx, table.Memory(content), "reading the table"); err != nil {
		return err
	}
	with.rows().X, err = table.FromCSV(content, with.rows().Options)
	return err
}

// decodeJSON takes an empty body for an empty object.
func decodeJSON(request any, content []byte) error {
	if len(content) == 0 {
		return nil
	}
	err := json.Unmarshal(bytes.TrimPrefix(content, []byte(byteOrderMark)), request, strict)
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[*gp.Error](err); ok {
		return known
	}
	semantic, understood := errors.AsType[*json.SemanticError](err)
	syntactic, malformed := errors.AsType[*jsontext.SyntacticError](err)
	if understood && !malformed && semantic.JSONPointer != "" {
		return fieldError(request, semantic)
	}
	if slip := table.Slip(content); slip != nil {
		return slip
	}
	if malformed {
		return gp.Errorf(gp.Malformed, "malformed_json", "the body is not valid JSON: %s, at byte %d",
			shorten(syntactic.Err.Error()), syntactic.ByteOffset).At(string(syntactic.JSONPointer))
	}
	return gp.Errorf(gp.Malformed, "malformed_json", "the body must be one JSON object, in braces")
}

func fieldError(request any, cause *json.SemanticError) error {
	pointer := cause.JSONPointer
	if errors.Is(cause, json.ErrUnknownName) {
		if pointer.Parent() == "" {
			return unknownField(request, pointer.LastToken())
		}
		return gp.Errorf(gp.Invalid, "unknown_field", "%s is not a known field", gp.Quote(pointer.LastToken())).At(string(pointer))
	}
	return gp.Errorf(gp.Invalid, "wrong_type", "%s must be %s", shorten(string(pointer[1:])), describeType(cause.GoType)).At(string(pointer))
}
