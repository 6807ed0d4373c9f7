package table

import (
	"bytes"
	"unicode/utf8"

	"gpserver/internal/model/gp"
)

// Memory bounds the bytes that reading a body holds at once, beyond the body itself.
func Memory(body []byte) int64 {
	text, cells := measure(body)
	const (
		copies  = 2        // of the text: the table's own, and the cells that are no plain numbers
		perCell = 16       // a value, and an offset or the value as JSON gave it
		perPart = 64       // the splitter's state for each field of one row, or later a string for each level
		buffers = 64 << 10 // of the splitter and the sample
	)
	return copies*text + perCell*min(cells, gp.MaxCells+2*gp.MaxRows) + perPart*min(cells, maxRowBytes) + buffers
}

// measure bounds a body's size as UTF-8, and its number of cells.
func measure(body []byte) (text, cells int64) {
	if startsJSON(body) {
		return int64(len(body)), int64(bytes.Count(body, []byte{','}) + 1)
	}
	var counts [256]int64
	for _, c := range body {
		counts[c]++
	}
	text = int64(len(body))
	for c, count := range counts {
		if c >= utf8.RuneSelf {
			text += 4 * count // three bytes once decoded, in a buffer that has had to grow
		} else if c == '\n' || c == '\r' || canDelimit(byte(c)) {
			cells += count
		}
	}
	return text, cells + 1
}

// canDelimit reports whether a byte may stand between the cells of a row.
func canDelimit(c byte) bool {
	return c > 0 && c < utf8.RuneSelf && !inPlainNumber[c] && !isLetter(c) && c != '"' && c != '\r' && c != '\n'
}
