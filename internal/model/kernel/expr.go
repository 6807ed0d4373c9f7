// Package kernel holds the covariance functions: the language that they are written in, their
// algebra, and their values and derivatives a tile at a time. It knows nothing of noise or solvers.
//
// Parse reads an Expr. Bind ties it to a data set's inputs, which gives a Kernel.
package kernel

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Op says what an Expr is.
type Op int

// The forms of an Expr.
const (
	Single Op = iota
	Sum
	Product
)

// Expr is a kernel as it was written: one term, or a sum or product of parts of other forms.
type Expr struct {
	Op    Op
	Parts []Expr
	Term  Term
}

// Term is one named kernel with its arguments.
type Term struct {
	Kind      string
	On        []string
	Isotropic bool
	Settings  []Setting
}

// Role names a parameter of a term.
type Role string

// The parameters that terms have.
const (
	Variance    Role = "variance"
	Lengthscale Role = "lengthscale"
	Period      Role = "period"
	Alpha       Role = "alpha"
	Offset      Role = "offset"
	Origin      Role = "origin"
)

// isPlace reports whether the role is a point on an input's axis, which is never learned and may have any sign.
func (r Role) isPlace() bool { return r == Offset || r == Origin }

func (r Role) perInput() bool { return r == Lengthscale || r == Period || r == Offset }

// Setting is what was written about one parameter: a value for all inputs, or a list with one for each.
type Setting struct {
	Role   Role
	List   bool
	Values []Value
}

// Value holds a number fixed, or says where to start learning it and within what bounds.
// The zero value leaves everything to the data.
type Value struct {
	Fixed     bool
	Number    float64 // the fixed value or the start; 0 for no start
	Low, High float64 // both 0 for no bounds
	Temporal  bool    // written as a duration or a date, so it needs a time input
}

// Initial returns the fixed value or the start, or else the number nearest to 1 within the bounds.
func (v Value) Initial() float64 {
	switch {
	case v.Fixed || v.Number > 0:
		return v.Number
	case v.High > 0:
		return min(max(1, v.Low), v.High)
	default:
		return 1
	}
}

// Setting returns what was written about a parameter, if anything was.
func (t Term) Setting(role Role) (Setting, bool) {
	i := slices.IndexFunc(t.Settings, func(s Setting) bool { return s.Role == role })
	if i < 0 {
		return Setting{}, false
	}
	return t.Settings[i], true
}

// Join returns the sum or product of parts, flattened.
func Join(op Op, parts ...Expr) Expr {
	joined := Expr{Op: op}
	for _, part := range parts {
		joined.Parts = append(joined.Parts, part.Operands(op)...)
	}
	if len(joined.Parts) == 1 {
		return joined.Parts[0]
	}
	return joined
}

// Operands returns the summands or the factors of e, which may be e alone.
func (e Expr) Operands(op Op) []Expr {
	if e.Op == op {
		return e.Parts
	}
	return []Expr{e}
}

// Terms lists the terms from left to right.
func (e Expr) Terms() []Term {
	if e.Op == Single {
		return []Term{e.Term}
	}
	var terms []Term
	for _, part := range e.Parts {
		terms = append(terms, part.Terms()...)
	}
	return terms
}

// String writes e so that Parse reads it back exactly.
func (e Expr) String() string {
	if e.Op == Single {
		return e.Term.String()
	}
	parts := make([]string, len(e.Parts))
	for i, part := range e.Parts {
		if parts[i] = part.String(); part.Op == Sum {
			parts[i] = "(" + parts[i] + ")"
		}
	}
	if e.Op == Sum {
		return strings.Join(parts, " + ")
	}
	return strings.Join(parts, " * ")
}

func (t Term) String() string {
	var arguments []string
	if t.On != nil {
		arguments = append(arguments, "on="+list(t.On, len(t.On) > 1, quoteName))
	}
	if t.Isotropic {
		arguments = append(arguments, "isotropic")
	}
	for _, s := range t.Settings {
		values := list(s.Values, s.List, Value.String)
		if !strings.HasPrefix(values, "~") {
			values = "=" + values
		}
		arguments = append(arguments, string(s.Role)+values)
	}
	if arguments == nil {
		return t.Kind
	}
	return t.Kind + "(" + strings.Join(arguments, ", ") + ")"
}

func (v Value) String() string {
	number := func(x float64) string {
		text := strings.Replace(strconv.FormatFloat(x, 'g', -1, 64), "+", "", 1)
		if v.Temporal {
			return text + "d"
		}
		return text
	}
	if v.Fixed {
		return number(v.Number)
	}
	text := ""
	if v.High > 0 {
		text = number(v.Low) + ".." + number(v.High)
	}
	if v.Number > 0 {
		text += "~" + number(v.Number)
	}
	return text
}

func list[T any](items []T, bracketed bool, format func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = format(item)
	}
	if !bracketed {
		return texts[0]
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

var bareName = regexp.MustCompile(`^` + namePattern + `$`)

func quoteName(name string) string {
	if bareName.MatchString(name) {
		return name
	}
	return strconv.Quote(name)
}
