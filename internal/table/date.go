package table

import (
	"strings"
	"time"
)

// dateWords is a date split into its numbers and its one word that matters.
type dateWords struct {
	numbers [3]int
	lengths [3]int
	count   int
	word    string
	mark    byte // what follows the first part
	spaced  bool // a space or comma follows some part, as only a date with a word allows
}

func splitDate(text string) (w dateWords, ok bool) {
	for text != "" {
		part, rest := cutDigits(text)
		if part == "" {
			part, rest = cutLetters(text)
		}
		switch {
		case part == "":
			return w, false
		case isDigit(part[0]):
			if w.count == 3 || len(part) > 8 {
				return w, false
			}
			w.numbers[w.count], w.lengths[w.count] = atoi(part), len(part)
			w.count++
		case isFiller(part):
		case w.word != "":
			return w, false
		default:
			w.word = part
		}
		if w.mark == 0 && rest != "" {
			w.mark = rest[0]
		}
		w.spaced = w.spaced || rest != "" && isDigit(part[0]) && (rest[0] == ' ' || rest[0] == ',')
		text = strings.TrimLeft(rest, "-/., ")
	}
	return w, true
}

func parseDate(text string, hasClock bool) (stamp, bool) {
	if len(text) < 6 || len(text) > 40 {
		return stamp{}, false
	}
	w, ok := splitDate(text)
	n, size := w.numbers, w.lengths
	switch {
	case !ok, w.spaced && w.word == "":
		return stamp{}, false
	case w.word != "":
		return w.worded()
	case w.count == 3 && size[0] == 4 && size[1] <= 2 && size[2] <= 2:
		return stamp{parts: n}, true
	case w.count == 3 && size[0] <= 2 && size[1] <= 2 && (size[2] == 2 || size[2] == 4):
		return stamp{parts: n, open: true, shortYear: size[2] == 2, dashed: w.mark == '-'}, true
	case w.count == 1 && size[0] == 8 && hasClock:
		return compactDate(n[0]), true
	case w.count != 2 || w.mark != '-' && w.mark != '/':
		return stamp{}, false
	case size[0] == 4 && size[1] <= 2:
		return stamp{parts: [3]int{n[0], n[1], 1}}, true
	}
	return stamp{parts: [3]int{n[1], n[0], 1}}, size[0] <= 2 && size[1] == 4
}

func compactDate(n int) stamp { return stamp{parts: [3]int{n / 10000, n / 100 % 100, n % 100}} }

// worded reads a date that has a month's name, or the Q, M or W of a quarter, month or ISO week.
func (w dateWords) worded() (stamp, bool) {
	year, other := 1, 0 // places among the numbers
	if w.lengths[0] == 4 || w.count == 1 {
		year, other = 0, 1
	}
	short := w.lengths[year] == 2
	if w.count == 0 || w.count == 3 || w.lengths[year] != 4 && !short || w.lengths[other] > 2 {
		return stamp{}, false
	}
	y, n := w.numbers[year], w.numbers[other]
	if month := monthNamed(w.word); month > 0 {
		if w.count == 1 { // Jan-24 is a spreadsheet's month, but Jan 24 may be a day
			return stamp{parts: [3]int{y, month, 1}, shortYear: short}, !short || w.mark == '-'
		}
		return stamp{parts: [3]int{y, month, n}, shortYear: short}, true
	}
	if short || n == 0 {
		return stamp{}, false
	}
	switch w.word {
	case "Q", "q":
		return stamp{parts: [3]int{y, 3*n - 2, 1}}, true
	case "M", "m":
		return stamp{parts: [3]int{y, n, 1}}, true
	case "W", "w": // week 1 is the one that holds 4 January
		sinceMonday := (int(time.Date(y, 1, 4, 0, 0, 0, 0, time.UTC).Weekday()) + 6) % 7
		return stamp{parts: [3]int{y, 1, 4}, seconds: (7*(n-1) - sinceMonday) * secondsPerDay}, n <= 53
	}
	return stamp{}, false
}

func monthNamed(word string) int {
	for month := time.January; month <= time.December; month++ {
		if abbreviates(word, month.String()) {
			return int(month)
		}
	}
	return 0
}

// isFiller reports whether a word adds nothing to a date: a weekday, or the end of 1st.
func isFiller(word string) bool {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if abbreviates(word, day.String()) {
			return true
		}
	}
	return word == "st" || word == "nd" || word == "rd" || word == "th"
}

func abbreviates(word, name string) bool {
	return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
}

func cutLetters(text string) (letters, rest string) {
	n := 0
	for n < len(text) && isLetter(text[n]) {
		n++
	}
	return text[:n], text[n:]
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func atoi(digits string) (n int) {
	for i := range len(digits) {
		n = 10*n + int(digits[i]-'0')
	}
	return n
}
