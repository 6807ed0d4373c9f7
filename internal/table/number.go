package table

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var inPlainNumber = byteSet("0123456789.eE+-")

func byteSet(members string) (set [256]bool) {
	for i := range len(members) {
		set[members[i]] = true
	}
	return set
}

// plainNumber parses a finite number as programs write it.
func plainNumber(cell string) (float64, bool) {
	for i := range len(cell) {
		if !inPlainNumber[cell[i]] { // ParseFloat would also take inf, 0x1p2 and 1_000
			return 0, false
		}
	}
	value, err := strconv.ParseFloat(cell, 64)
	return value, err == nil
}

// parseNumber parses a number as a spreadsheet shows it, given its decimal mark: with groups of
// thousands, a currency sign, a per cent sign, or an accountant's ways of writing a negative.
func parseNumber(cell string, mark byte) (float64, bool) {
	if value, ok := bareNumber(cell, mark); ok {
		return value, true
	}
	body, negative := cutSign(cell)
	if bare := strings.TrimFunc(body, isCurrencyOrSpace); len(bare) < len(body) {
		if body = bare; !negative {
			body, negative = cutSign(bare)
		}
	}
	body, percent := strings.CutSuffix(body, "%")
	var buffer [40]byte
	digits, ok := appendDigits(buffer[:0], strings.TrimSpace(body), mark)
	if !ok {
		return 0, false
	}
	if percent {
		digits = append(digits, "e-2"...)
	}
	value, err := strconv.ParseFloat(string(digits), 64)
	if negative {
		value = -value
	}
	return value, err == nil
}

// bareNumber is the quick way through parseNumber, for digits with nothing but a sign and a decimal mark.
func bareNumber(cell string, mark byte) (float64, bool) {
	var buffer [32]byte
	if len(cell) > len(buffer) {
		return 0, false
	}
	for i := range len(cell) {
		switch c := cell[i]; {
		case isDigit(c), c == '-' && i == 0:
			buffer[i] = c
		case c == mark && i > 0 && i < len(cell)-1 && cell[i-1] != '-':
			buffer[i] = '.'
		default:
			return 0, false
		}
	}
	value, err := strconv.ParseFloat(string(buffer[:len(cell)]), 64)
	return value, err == nil
}

func cutSign(cell string) (body string, negative bool) {
	first, size := utf8.DecodeRuneInString(cell)
	switch {
	case first == '-' || first == '−' || first == '–':
		return cell[size:], true
	case first == '+':
		return cell[size:], false
	case first == '(' && strings.HasSuffix(cell, ")"):
		return cell[1 : len(cell)-1], true
	}
	return strings.CutSuffix(cell, "-")
}

func isCurrency(r rune) bool { return r == '$' || r >= utf8.RuneSelf && unicode.Is(unicode.Sc, r) }

func isCurrencyOrSpace(r rune) bool { return isCurrency(r) || unicode.IsSpace(r) }

// appendDigits appends an unsigned number without its group separators and with a decimal point.
func appendDigits(digits []byte, body string, mark byte) ([]byte, bool) {
	whole, rest := cutDigits(body)
	digits = append(digits, whole...)
	for last := whole; ; {
		separator, size := utf8.DecodeRuneInString(rest)
		if separator == rune(mark) || !strings.ContainsRune(".,' ’\u00a0\u202f\u2009", separator) {
			if len(digits) > len(whole) && len(last) != 3 {
				return nil, false
			}
			break
		}
		last, rest = cutDigits(rest[size:])
		isLakh := len(last) == 2 && separator == ',' // as in 12,34,567
		if whole == "" || whole[0] == '0' || len(whole) > 3 || len(last) != 3 && !isLakh {
			return nil, false
		}
		digits = append(digits, last...)
	}
	if rest != "" && rest[0] == mark {
		var fraction string
		if fraction, rest = cutDigits(rest[1:]); mark == ',' && (whole == "" || fraction == "") {
			return nil, false
		}
		digits = append(append(digits, '.'), fraction...)
	}
	if strings.HasPrefix(rest, "D+") || strings.HasPrefix(rest, "D-") { // Fortran's exponent
		rest = "e" + rest[1:]
	}
	return append(digits, rest...), len(digits) > 0 && (rest == "" || rest[0]|0x20 == 'e')
}

// cutDigits splits text after its leading digits.
func cutDigits(text string) (digits, rest string) {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return text[:n], text[n:]
}

// isNumber reports whether cell is a number under either decimal mark.
func isNumber(cell string) bool {
	if _, ok := parseNumber(cell, '.'); ok {
		return true
	}
	_, ok := parseNumber(cell, ',')
	return ok
}

// numberStyle is what a table as a whole says about its decimal mark.
type numberStyle struct {
	mark           byte // 0 if no cell tells, or columns differ
	doubtPoints    bool // 1.234 may well mean 1234
	commaDelimited bool
}

// markVotes counts the cells that are numbers under one decimal mark only.
type markVotes struct{ point, comma int }

// add counts cell, and reports whether it is a different number under each mark.
func (v *markVotes) add(cell string) (ambiguous bool) {
	if !strings.ContainsAny(cell, ".,") {
		return false
	}
	_, point := parseNumber(cell, '.')
	_, comma := parseNumber(cell, ',')
	switch {
	case point && !comma:
		v.point++
	case comma && !point:
		v.comma++
	}
	return point && comma
}

// winner returns the mark that most cells need, or 0 if none needs either.
func (v markVotes) winner() byte {
	switch {
	case v.comma > v.point:
		return ','
	case v.point > 0:
		return '.'
	}
	return 0
}
