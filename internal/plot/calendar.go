package plot

import (
	"math"
	"time"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

const (
	secondsPerDay = 86400
	daysPerMonth  = 30.436875
)

// clockSteps are the distances of ticks below a month, in seconds.
var clockSteps = []float64{
	1e-3, 2e-3, 5e-3, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 15, 30, 60, 120, 300, 900, 1800,
	3600, 2 * 3600, 3 * 3600, 6 * 3600, 12 * 3600, secondsPerDay, 2 * secondsPerDay, 4 * secondsPerDay, 7 * secondsPerDay, 14 * secondsPerDay,
}

func timeOf(days float64) time.Time {
	return time.UnixMilli(int64(math.Round(days * secondsPerDay * 1e3))).UTC()
}

// timeText writes a time as ISO 8601 does, without the clock if that shows midnight.
func timeText(days float64) string {
	if days == math.Floor(days) {
		return timeOf(days).Format(time.DateOnly)
	}
	return timeOf(days).Format(time.DateTime)
}

// timeTicks fall on round times in UTC: the starts of years, months, days, hours and so on.
func timeTicks(s span, length vg.Length, across bool) []gonum.Tick {
	for days := s.length() / tickCount(length, across); ; days *= 1.3 {
		ticks := calendarTicks(s, days)
		if !across || len(ticks) <= 2 || !crowded(ticks, length, 16) {
			return ticks
		}
	}
}

// calendarTicks returns ticks that are at least so many days apart.
func calendarTicks(s span, days float64) []gonum.Tick {
	for _, seconds := range clockSteps {
		if seconds >= days*secondsPerDay {
			return clockTicks(s, seconds)
		}
	}
	for _, months := range []int{1, 2, 3, 6} {
		if float64(months)*daysPerMonth >= days {
			return monthTicks(s, months, "Jan 2006")
		}
	}
	return monthTicks(s, 12*int(max(roundStep(days/daysPerMonth/12), 1)), "2006")
}

// clockTicks give the date under the time of day, wherever it changes.
func clockTicks(s span, seconds float64) []gonum.Tick {
	layout := "15:04"
	switch {
	case seconds < 1:
		layout = "15:04:05.000"
	case seconds < 60:
		layout = time.TimeOnly
	}
	var shown string
	return multiples(s, seconds/secondsPerDay, func(days float64) string {
		clock, date := timeOf(days).Format(layout), timeOf(days).Format(time.DateOnly)
		switch {
		case seconds >= secondsPerDay:
			return date
		case date == shown:
			return clock
		}
		shown = date
		return clock + "\n" + date
	})
}

func monthTicks(s span, months int, layout string) (ticks []gonum.Tick) {
	for month := 12 * timeOf(s.low).Year() / months * months; ; month += months {
		start := time.Date(0, time.Month(month+1), 1, 0, 0, 0, 0, time.UTC)
		days := float64(start.Unix()) / secondsPerDay
		if days > s.high {
			return ticks
		}
		if days >= s.low {
			ticks = append(ticks, gonum.Tick{Value: days, Label: start.Format(layout)})
		}
	}
}
