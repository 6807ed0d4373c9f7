package plot

import (
	"math"
	"strconv"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// ticker returns the ticks of an axis of the given length.
type ticker func(s span, length vg.Length, across bool) []gonum.Tick

// axis is one side of a panel.
type axis struct {
	name string
	span
	ticks ticker // nil for numberTicks
}

func (a axis) apply(to *gonum.Axis, length vg.Length, across bool) {
	if a.ticks == nil {
		a.ticks = numberTicks
	}
	ticks := a.ticks(a.span, length, across)
	to.Min, to.Max, to.Padding = a.low, a.high, 0
	to.Label.Text, to.Label.Padding = fitted(labelText, a.name, length), 4
	to.Label.TextStyle = aligned(labelText, draw.XCenter, draw.YBottom)
	to.LineStyle, to.Tick.LineStyle, to.Tick.Length = stroke(faintInk, 1), stroke(faintInk, 1), 4
	to.Tick.Marker = gonum.ConstantTicks(ticks)
	to.Tick.Label = aligned(tickText, to.Tick.Label.XAlign, to.Tick.Label.YAlign)
	if across && crowded(ticks, length, 4) {
		to.Tick.Label = aligned(tickText, draw.XRight, draw.YCenter)
		to.Tick.Label.Rotation = math.Pi / 2
	}
}

// crowded reports whether labels side by side would have less than a gap between them.
func crowded(ticks []gonum.Tick, length, gap vg.Length) bool {
	var widest vg.Length
	for _, tick := range ticks {
		widest = max(widest, tickText.Width(tick.Label))
	}
	return len(ticks) > 1 && vg.Length(len(ticks))*(widest+gap) > length
}

// roundStep returns the least of 1, 2 and 5 times a power of ten that is no less than step.
func roundStep(step float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(step))))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= step {
			return factor * power
		}
	}
	return 10 * power
}

// tickCount is about how many ticks an axis has room for.
func tickCount(length vg.Length, across bool) float64 {
	if across {
		return max(float64(length)/55, 4)
	}
	return max(float64(length)/30, 4)
}

// multiples returns a tick at each multiple of step.
func multiples(s span, step float64, label func(float64) string) (ticks []gonum.Tick) {
	first := math.Ceil(s.low / step)
	for i := range int(math.Floor(s.high/step) - first + 1) {
		v := (first + float64(i)) * step
		ticks = append(ticks, gonum.Tick{Value: v, Label: label(v)})
	}
	return ticks
}

// numberTicks are round numbers, with the digits that tell them apart.
func numberTicks(s span, length vg.Length, across bool) []gonum.Tick {
	size := max(math.Abs(s.low), math.Abs(s.high))
	for step := roundStep(s.length() / tickCount(length, across)); ; step = roundStep(1.5 * step) {
		place := int(math.Floor(math.Log10(step) + 1e-9))
		ticks := multiples(s, step, func(v float64) string {
			if size < 1e-4 || size >= 1e7 && place > 4 {
				return strconv.FormatFloat(v, 'g', int(math.Floor(math.Log10(size)))-place+1, 64)
			}
			return strconv.FormatFloat(v, 'f', max(-place, 0), 64)
		})
		if !across || len(ticks) <= 2 || !crowded(ticks, length, 8) {
			return ticks
		}
	}
}

// wholeTicks are numberTicks without the fractions.
func wholeTicks(s span, length vg.Length, across bool) []gonum.Tick {
	return multiples(s, max(roundStep(s.length()/tickCount(length, across)), 1), rounded)
}

// powerTicks label an axis of logarithms with the values themselves.
func powerTicks(s span, length vg.Length, across bool) []gonum.Tick {
	ticks := wholeTicks(s, length, across)
	for i, tick := range ticks {
		ticks[i].Label = rounded(math.Pow10(int(tick.Value)))
	}
	return ticks
}

// nameTicks label 0, 1, 2, … with names.
func nameTicks(names []string) ticker {
	return func(_ span, length vg.Length, _ bool) []gonum.Tick {
		ticks := make([]gonum.Tick, len(names))
		for i, name := range names {
			ticks[i] = gonum.Tick{Value: float64(i), Label: fitted(tickText, name, max(70, length/vg.Length(len(names))-8))}
		}
		return ticks
	}
}
