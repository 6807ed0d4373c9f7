package table

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gpserver/internal/model/gp"
)

// decode returns a copy of body as UTF-8, whose lines end in \n and not in spaces.
func decode(body []byte, o Options) ([]byte, error) {
	var fallback transform.Transformer = transform.Nop
	if o.encoding != nil {
		fallback = o.encoding.NewDecoder()
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(fallback), body)
	if err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, notText(text)
	}
	return tidyLineEnds(text), nil
}

func notText(text []byte) error {
	line := 1
	for part := range bytes.Lines(text) {
		if !utf8.Valid(part) || bytes.IndexByte(part, 0) >= 0 {
			break
		}
		line++
	}
	err := gp.Errorf(gp.Malformed, "not_utf8",
		"line %d is not UTF-8 text; save the file as CSV UTF-8, or give its encoding, such as encoding=windows-1252 or encoding=utf-16", line)
	err.Line = line
	return err
}

// tidyLineEnds works in place. The splitter knows no lone \r, and takes a space after a closing quote for part of the cell.
func tidyLineEnds(text []byte) []byte {
	tidy, lineEnd := text[:0], ""
	for line := range bytes.Lines(text) {
		for part := range bytes.SplitSeq(bytes.TrimRight(line, "\r\n"), []byte{'\r'}) {
			tidy = append(append(tidy, lineEnd...), bytes.TrimRight(part, " ")...)
			lineEnd = "\n"
		}
	}
	return bytes.TrimRight(tidy, "\n\x1a") // DOS ends a file with \x1a
}

// preamble is what stands above a table and could confuse the splitter: comments, a code fence, and Excel's sep= line.
type preamble struct {
	size, lines int
	delimiter   rune
	lastComment []byte // which may name the columns, as NumPy writes them
	commentLine int
}

func cutPreamble(text []byte) (p preamble) {
	for line := range bytes.Lines(text) {
		switch bare := bytes.TrimSpace(line); {
		case len(bare) == 0, bytes.HasPrefix(bare, []byte("```")):
		case isComment(string(bare[:min(2, len(bare))])):
			p.lastComment, p.commentLine = bytes.TrimLeft(bare, "# \t"), p.lines+1
		case len(line) == len("sep=;\n") && bytes.HasPrefix(line, []byte("sep=")) && bytes.IndexByte([]byte(",;|\t:"), line[4]) >= 0:
			p.delimiter = rune(line[4])
		default:
			return p
		}
		p.size, p.lines = p.size+len(line), p.lines+1
	}
	return p
}

// isComment leaves out such cells as #1 and #N/A, which start rows of data.
func isComment(start string) bool {
	return start == "#" || len(start) > 1 && start[0] == '#' && (start[1] == ' ' || start[1] == '\t' || start[1] == '#')
}
