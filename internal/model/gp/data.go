// Package gp holds the few types that every layer shares: training data and its
// schema, the posterior that each method produces, errors, and the limits.
package gp

import (
	"math/rand/v2"
	"slices"
)

// Type says how an input's values are to be read.
type Type string

// Every value is held as a float64, whatever its type.
const (
	Number   Type = "number"
	Time     Type = "time"     // days since 1970-01-01T00:00:00Z
	Category Type = "category" // an index into Input.Levels
)

// Input describes one column of x.
type Input struct {
	Name   string   `json:"name"`
	Type   Type     `json:"type"`
	Levels []string `json:"levels,omitempty"`
}

// Rows is a row-major matrix of finite values with Width values in each row.
type Rows struct {
	Width  int
	Values []float64
}

// NewRows returns n rows of zeros.
func NewRows(n, width int) Rows {
	return Rows{Width: width, Values: make([]float64, n*width)}
}

// Len returns the number of rows.
func (r Rows) Len() int {
	if r.Width == 0 {
		return 0
	}
	return len(r.Values) / r.Width
}

// Row returns a view of row i.
func (r Rows) Row(i int) []float64 {
	return r.Values[i*r.Width : (i+1)*r.Width : (i+1)*r.Width]
}

// Slice returns a view of the rows from one index up to, but not including, another.
func (r Rows) Slice(from, to int) Rows {
	return Rows{Width: r.Width, Values: r.Values[from*r.Width : to*r.Width : to*r.Width]}
}

// Column returns a copy of column j.
func (r Rows) Column(j int) []float64 {
	column := make([]float64, r.Len())
	for i := range column {
		column[i] = r.Values[i*r.Width+j]
	}
	return column
}

// Pick returns a copy of the given rows, in the given order.
func (r Rows) Pick(rows []int) Rows {
	picked := NewRows(len(rows), r.Width)
	for i, row := range rows {
		copy(picked.Row(i), r.Row(row))
	}
	return picked
}

// SampleRows lists, in order, count of n rows at random, or all if there are no more. It lists the same ones every time.
func SampleRows(n, count int) []int {
	rng, rows := rand.New(rand.NewPCG(5, 5)), make([]int, 0, min(n, count))
	for row := range n {
		if rng.IntN(n-row) < count-len(rows) {
			rows = append(rows, row)
		}
	}
	return rows
}

// Data is a training set in the user's units. It is not changed once built.
type Data struct {
	Inputs []Input
	Target string
	X      Rows
	Y      []float64
	Noise  []float64 // each row's known noise variance, or nil
}

// Len returns the number of rows.
func (d Data) Len() int { return len(d.Y) }

// Bytes returns the memory that the values take.
func (d Data) Bytes() int64 { return 8 * int64(len(d.X.Values)+len(d.Y)+len(d.Noise)) }

// Pick returns a copy of the given rows, in the given order.
func (d Data) Pick(rows []int) Data {
	d.X = d.X.Pick(rows)
	d.Y = Rows{Width: 1, Values: d.Y}.Pick(rows).Values
	if d.Noise != nil {
		d.Noise = Rows{Width: 1, Values: d.Noise}.Pick(rows).Values
	}
	return d
}

// Concat returns d's rows followed by those of more. The inputs are those of
// more, whose categories have d's levels first and may add to them.
func (d Data) Concat(more Data) Data {
	d.Inputs = more.Inputs
	d.X.Values = slices.Concat(d.X.Values, more.X.Values)
	d.Y = slices.Concat(d.Y, more.Y)
	d.Noise = slices.Concat(d.Noise, more.Noise)
	return d
}
