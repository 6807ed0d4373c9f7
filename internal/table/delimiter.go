package table

import (
	"bytes"
	"slices"
	"strings"
)

// detectDelimiter returns the sample of the delimiter that finds the most numbers and times in rows of one width.
// Commas and spaces also occur within cells, so a comma loses a tie, and spaces need more evidence still.
func detectDelimiter(text []byte, linesBefore int, decimal byte) sample {
	whole := takeSample(text, linesBefore, noDelimiter)
	unsplit := whole.err == nil // a row such as "a",b reads as an open quote until it is split
	if unsplit && whole.isTimesAlone() {
		return whole
	}
	head := text[:min(len(text), sampleBytes)]
	best := sample{width: 1}
	for _, delimiter := range "\t;|," {
		if !bytes.ContainsRune(head, delimiter) {
			continue
		}
		s := takeSample(text, linesBefore, delimiter)
		if unsplit && delimiter == rune(decimal) && whole.weight >= 2*whole.count-1 {
			continue // one column of numbers with decimal commas
		}
		if s.width > 1 && s.weight > best.weight {
			best = s
		}
	}
	if bytes.ContainsAny(head, " \t") {
		if s := takeSample(text, linesBefore, ' '); s.width > 1 && s.spacesBeat(best) {
			best = s
		}
	}
	if best.width == 1 {
		return whole
	}
	return best
}

// isTimesAlone reports whether unsplit rows are one column of times, whose spaces and commas split nothing.
func (s sample) isTimesAlone() bool {
	for i, row := range s.rows {
		_, isTime := parseStamp(row.cells[0])
		_, afterComma, hasComma := strings.Cut(row.cells[0], ",")
		isHeader := i == 0 && len(s.rows) > 1 && !strings.ContainsAny(row.cells[0], ",;|\t")
		if !isHeader && (!isTime || hasComma && !strings.HasPrefix(afterComma, " ")) {
			return false
		}
	}
	return true
}

func (s sample) spacesBeat(other sample) bool {
	switch rowsHoldValues := s.weight >= 2*s.count-1; {
	case other.width == 1:
		return true
	case rowsHoldValues && (other.weight == other.count || 2*other.count < s.count) && s.weight > other.weight:
		return true // the other delimiter only occurs within some cells
	case other.delimiter == '\t': // columns lined up with runs of tabs
		return s.count == len(s.rows) && slices.ContainsFunc(other.rows, func(row sampleRow) bool { return len(row.filled()) > 1 && len(row.cells) != other.width })
	}
	allValues := s.weight > (s.count-1)*(s.width+1) && s.weight > s.count // but for a header; as in 1,5 2,5
	return allValues && s.count >= other.count && s.weight >= other.weight
}
