package table

import (
	"strings"
	"time"
)

const secondsPerDay = 86400

// dateOrder says how to read a date such as 01/02/03.
type dateOrder int

const (
	dayFirst dateOrder = iota
	monthFirst
	yearFirst
)

// stamp is a date and time as written. Only its whole column can tell the order of an open date's parts.
type stamp struct {
	parts     [3]int // year, month and day, unless open
	open      bool
	shortYear bool // of two digits
	dashed    bool
	seconds   int // from the date's midnight in UTC
	nanos     int
}

// days returns the days since 1970, or false if the calendar has no such date.
func (s stamp) days(order dateOrder) (float64, bool) {
	year, month, day := s.date(order)
	if s.open && order == yearFirst && !s.shortYear {
		return 0, false
	}
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if month < 1 || month > 12 || date.Day() != day {
		return 0, false
	}
	return daysOf(date.Add(time.Duration(s.seconds)*time.Second + time.Duration(s.nanos))), true
}

// inCalendar reports whether some order makes a date of s.
func (s stamp) inCalendar() bool {
	for order := range yearFirst + 1 {
		if _, ok := s.days(order); ok {
			return true
		}
	}
	return false
}

func (s stamp) date(order dateOrder) (year, month, day int) {
	year, month, day = s.parts[0], s.parts[1], s.parts[2]
	switch {
	case s.open && order == dayFirst:
		year, day = day, year
	case s.open && order == monthFirst:
		year, month, day = day, year, month
	}
	if s.shortYear { // as POSIX has it: 1969 to 2068
		year = 1969 + (year+31)%100
	}
	return year, month, day
}

func daysOf(t time.Time) float64 {
	return (float64(t.Unix()) + float64(t.Nanosecond())/1e9) / secondsPerDay
}

// parseStamp recognises a date, with or without a time of day. It does not consult the calendar.
func parseStamp(cell string) (stamp, bool) {
	date, clock := cutClock(cell)
	s, ok := parseDate(date, clock != "")
	if ok && clock != "" {
		s.seconds, s.nanos, ok = parseClock(clock)
	}
	return s, ok
}

// dateOf is parseStamp with no regard to the time of day, whose faults do not make a cell text.
func dateOf(cell string) (stamp, bool) {
	date, clock := cutClock(cell)
	s, ok := parseDate(date, clock != "")
	zone := strings.TrimLeft(clock, "0123456789:.,")
	return s, ok && len(zone) <= len(" PM +01:00 CEST") && !strings.ContainsAny(zone, ",;|\t")
}

// cutClock splits a cell before its time of day.
func cutClock(cell string) (date, clock string) {
	if len(cell) > 10 && cell[8] == 'T' && isDigit(cell[7]) && isDigit(cell[9]) {
		return cell[:8], cell[9:]
	}
	if len(cell) > 12 && cell[10] == 'T' && isDigit(cell[9]) {
		return cell[:10], cell[11:]
	}
	at := strings.IndexByte(cell, ':')
	if at < 0 {
		return cell, ""
	}
	for at > 0 && isDigit(cell[at-1]) {
		at--
	}
	return strings.TrimRight(cell[:at], " ,Tt_"), cell[at:]
}
