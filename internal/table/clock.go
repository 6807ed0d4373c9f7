package table

import "strings"

// parseClock reads a time of day, such as 9:30 PM or 21:30:05.25+01:00, as seconds from midnight in UTC.
func parseClock(text string) (seconds, nanos int, ok bool) {
	fields, count, rest := cutSixties(text)
	hour, minute, second := fields[0], fields[1], fields[2]
	if count == 3 && rest != "" && (rest[0] == '.' || rest[0] == ',') {
		var fraction string
		fraction, rest = cutDigits(rest[1:])
		nanos = atoi((fraction + "000000000")[:9])
	}
	word, after := cutLetters(strings.TrimSpace(rest))
	if pm := strings.EqualFold(word, "pm"); pm || strings.EqualFold(word, "am") {
		if hour > 12 {
			return 0, 0, false
		}
		if hour, rest = hour%12, after; pm {
			hour += 12
		}
	}
	offset, ok := parseZone(rest)
	seconds = 3600*hour + 60*minute + second
	return seconds - offset, nanos, ok && count > 0 && minute < 60 && second <= 60 && seconds <= secondsPerDay
}

// parseZone returns a zone's seconds east of UTC. Names such as CST stand for several zones, and are refused.
func parseZone(zone string) (offset int, ok bool) {
	// A URL's query turns the + of an offset into a space.
	lostPlus := len(zone) == len(" 01:00") && zone[0] == ' ' && zone[3] == ':'
	word, rest := cutLetters(strings.TrimSpace(zone))
	if word != "" && word != "Z" && word != "z" && word != "UTC" && word != "GMT" {
		return 0, false
	}
	sign := 1
	switch {
	case rest == "":
		return 0, true
	case rest[0] == '-':
		sign, rest = -1, rest[1:]
	case rest[0] == '+':
		rest = rest[1:]
	case !lostPlus:
		return 0, false
	}
	fields, count, rest := cutSixties(rest)
	return sign * (3600*fields[0] + 60*fields[1] + fields[2]), count > 0 && rest == "" && fields[0] < 24 && fields[1] < 60
}

// cutSixties reads hours, then perhaps minutes and seconds, with or without colons.
func cutSixties(text string) (fields [3]int, count int, rest string) {
	for rest = text; count < 3; count++ {
		next := rest
		if count > 0 {
			next = strings.TrimPrefix(rest, ":")
		}
		digits, _ := cutDigits(next[:min(2, len(next))])
		if digits == "" {
			break
		}
		fields[count], rest = atoi(digits), next[len(digits):]
	}
	return fields, count, rest
}
