package kernel

import (
	"slices"

	"gpserver/internal/model/gp"
)

// Kernel is an expression tied to a data set's inputs, with a value for every parameter. It is immutable.
type Kernel struct {
	root     *node
	terms    []term
	learned  []Parameter
	inputs   []gp.Input
	centre   []float64 // subtracted from each row before anything else, so that large offsets cost no precision
	features int
}

// Parameter describes a learned parameter.
type Parameter struct {
	Value  // as it was written
	Role   Role
	Kind   string // of its term
	Term   int    // counted from the left
	Inputs []int  // that it applies to
}

// node is a sum, a product, or one term.
type node struct {
	op    Op
	parts []*node
	term  int
	id    int // picks its scratch space
}

// term is a bound Term. Its lists have one entry for each of its inputs.
type term struct {
	kind     string
	shape    shape
	inputs   []int
	category []bool
	ordered  int  // how many inputs are not categories
	chosen   bool // the inputs were named
	first    int  // of its features
	centre   []float64
	spread   float64 // the average of k(x, x)/variance over the data

	numbers                      []number // all of the following, in order
	variance, alpha              *number
	lengthscales, periods, place []number
}

// number is the value of a parameter, and its index among the learned ones or -1.
type number struct {
	role    Role
	value   float64
	learned int
}

// index points the term's named parameters into its numbers.
func (t *term) index() {
	of := func(role Role) []number {
		from := slices.IndexFunc(t.numbers, func(n number) bool { return n.role == role })
		if from < 0 {
			return nil
		}
		if role.perInput() {
			return t.numbers[from : from+len(t.inputs)]
		}
		return t.numbers[from : from+1]
	}
	t.variance, t.lengthscales, t.periods, t.place = &t.numbers[0], of(Lengthscale), of(Period), of(Offset)
	if alpha := of(Alpha); alpha != nil {
		t.alpha = &alpha[0]
	}
	if origin := of(Origin); origin != nil {
		t.place = origin
	}
}

// Learned lists the learned parameters. The caller must not change it.
func (k *Kernel) Learned() []Parameter { return k.learned }

// Values returns the value of each learned parameter.
func (k *Kernel) Values() []float64 {
	values := make([]float64, len(k.learned))
	for _, t := range k.terms {
		for _, n := range t.numbers {
			if n.learned >= 0 {
				values[n.learned] = n.value
			}
		}
	}
	return values
}

// With returns the kernel with other values for its learned parameters.
func (k *Kernel) With(values []float64) *Kernel {
	changed := *k
	changed.terms = slices.Clone(k.terms)
	for i := range changed.terms {
		t := &changed.terms[i]
		t.numbers = slices.Clone(t.numbers)
		for j, n := range t.numbers {
			if n.learned >= 0 {
				t.numbers[j].value = values[n.learned]
			}
		}
		t.index()
	}
	return &changed
}

// Terms returns the number of terms.
func (k *Kernel) Terms() int { return len(k.terms) }

// TermInputs lists the inputs of a term. The caller must not change it.
func (k *Kernel) TermInputs(term int) []int { return k.terms[term].inputs }

// Reads lists the inputs that any term uses.
func (k *Kernel) Reads() []int {
	var inputs []int
	for _, t := range k.terms {
		inputs = append(inputs, t.inputs...)
	}
	slices.Sort(inputs)
	return slices.Compact(inputs)
}

// Summands returns the top-level summands. They accept the Points of k.
func (k *Kernel) Summands() []*Kernel {
	if k.root.op != Sum {
		return []*Kernel{k}
	}
	summands := make([]*Kernel, len(k.root.parts))
	for i, part := range k.root.parts {
		summand := *k
		summand.root = part
		summands[i] = &summand
	}
	return summands
}

// String writes the kernel with every parameter fixed at its value.
func (k *Kernel) String() string {
	return k.expr(k.root, func(n number) Value { return Value{Fixed: true, Number: n.value} }).String()
}

// Restart returns an expression that learns the same parameters within the same bounds, starting from their values.
func (k *Kernel) Restart() Expr {
	return k.expr(k.root, func(n number) Value {
		if n.learned < 0 {
			return Value{Fixed: true, Number: n.value}
		}
		return Value{Number: n.value, Low: k.learned[n.learned].Low, High: k.learned[n.learned].High}
	})
}

func (k *Kernel) expr(n *node, write func(number) Value) Expr {
	e := Expr{Op: n.op}
	for _, part := range n.parts {
		e.Parts = append(e.Parts, k.expr(part, write))
	}
	if n.op != Single {
		return e
	}
	t := &k.terms[n.term]
	e.Term.Kind = t.kind
	for _, input := range t.inputs {
		if t.chosen {
			e.Term.On = append(e.Term.On, k.inputs[input].Name)
		}
	}
	for i, number := range t.numbers {
		if i == 0 || number.role != t.numbers[i-1].role {
			e.Term.Settings = append(e.Term.Settings, Setting{Role: number.role, List: number.role.perInput()})
		}
		last := &e.Term.Settings[len(e.Term.Settings)-1]
		last.Values = append(last.Values, write(number))
	}
	return e
}
