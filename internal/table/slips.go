package table

import (
	"bytes"
	"regexp"
	"unicode/utf8"

	"gpserver/internal/model/gp"
)

const howToSend = "send a file with curl -F data=@FILE.csv, or with curl -H 'Content-Type: text/csv' --data-binary @FILE.csv"

var (
	fileName = regexp.MustCompile(`(?i)^(?:data=)?(@?)([^,;\t\n"{\[]+\.(?:csv|tsv|txt|dat|data|json|xlsx?|gz))\s*$`)

	binaryFormats = []struct{ magic, advice string }{
		{"PK\x03\x04", "this is an .xlsx workbook or a zip archive; save the sheet as CSV UTF-8, and " + howToSend},
		{"\xd0\xcf\x11\xe0", "this is an .xls workbook; save the sheet as CSV UTF-8, and " + howToSend},
		{"PAR1\x15", "this is a Parquet file; write it as CSV, and " + howToSend},
		{"\x1f\x8b", "this is gzip; unpack it, or send it with curl -H 'Content-Type: text/csv' -H 'Content-Encoding: gzip' --data-binary @FILE.csv.gz"},
	}
)

// Slip explains a body that failed as JSON, if it shows a slip in calling curl. Otherwise it returns nil.
func Slip(body []byte) error {
	if err := notContents(body); err != nil {
		return err
	}
	head := bytes.TrimLeft(body[:min(len(body), 4096)], "\ufeff \t\r\n")
	if len(head) == 0 || head[0] == '{' || head[0] == '[' || head[0] == '\'' || !bytes.ContainsAny(head, ",;\t\n") {
		return nil
	}
	if !bytes.ContainsAny(head, "\r\n") {
		return errLostNewlines()
	}
	return gp.Errorf(gp.Malformed, "unlabelled_table", "the body is not JSON, and looks like a table; %s", howToSend)
}

// notContents recognises a body that is a file's name, or a file that is not text.
func notContents(body []byte) error {
	for _, format := range binaryFormats {
		if bytes.HasPrefix(body, []byte(format.magic)) {
			return gp.Errorf(gp.Malformed, "not_csv", "%s", format.advice)
		}
	}
	if len(body) > 300 || !utf8.Valid(body) {
		return nil
	}
	match := fileName.FindSubmatch(body)
	if match == nil {
		return nil
	}
	name := string(match[2])
	if bytes.HasSuffix(bytes.ToLower(match[2]), []byte(".json")) {
		return gp.Errorf(gp.Malformed, "file_name", "the request holds a file's name and not its contents; put an @ before it: curl -d @%s", name)
	}
	return gp.Errorf(gp.Malformed, "file_name", "the request holds a file's name and not its contents; put an @ before it: "+
		"curl -F data=@%[1]s, or curl -H 'Content-Type: text/csv' --data-binary @%[1]s", name)
}

func errLostNewlines() error {
	return gp.Errorf(gp.Malformed, "lost_newlines", "the table is all on one line, as curl -d @FILE leaves it by stripping the newlines; %s", howToSend)
}

// startsJSON reports whether text opens an object, or a list of rows or records, as no table does.
func startsJSON(text []byte) bool {
	const space = " \t\r\n"
	if text = bytes.TrimLeft(text, space); len(text) == 0 {
		return false
	}
	rest := bytes.TrimLeft(text[1:], space)
	return len(rest) > 0 && (text[0] == '{' && rest[0] == '"' || text[0] == '[' && (rest[0] == '[' || rest[0] == '{'))
}
