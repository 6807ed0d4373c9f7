package kernel

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"gpserver/internal/model/gp"
)

// Bind ties an expression without white to inputs. x, which may have no rows, gives the defaults of
// offset and origin. Learned parameters are at their written start, or 1.
func Bind(e Expr, inputs []gp.Input, x gp.Rows) (*Kernel, error) {
	b := binder{Kernel: &Kernel{inputs: inputs, centre: make([]float64, len(inputs))}, x: x}
	for i, input := range inputs {
		if x.Len() > 0 && input.Type != gp.Category {
			b.centre[i] = x.Values[i]
		}
	}
	var err error
	if b.root, err = b.node(withoutSpareVariances(e)); err != nil {
		return nil, err
	}
	if len(b.learned) > gp.MaxParameters {
		return nil, tooLarge("it learns %d parameters, and the limit is %d; use isotropic, on= or fixed values", len(b.learned), gp.MaxParameters)
	}
	return b.Kernel, nil
}

type binder struct {
	*Kernel
	x     gp.Rows
	nodes int
}

func (b *binder) node(e Expr) (*node, error) {
	n := &node{op: e.Op, term: len(b.terms), id: b.nodes}
	b.nodes++
	if e.Op == Single {
		return n, b.term(e.Term)
	}
	for _, part := range e.Parts {
		bound, err := b.node(part)
		if err != nil {
			return nil, err
		}
		n.parts = append(n.parts, bound)
	}
	return n, nil
}

func (b *binder) term(written Term) error {
	family := families[written.Kind]
	inputs, err := b.choose(written, family.reads)
	if err != nil {
		return err
	}
	t := term{kind: written.Kind, shape: family.shape, inputs: inputs, chosen: written.On != nil, first: b.features, centre: b.centre}
	for _, input := range inputs {
		t.category = append(t.category, b.inputs[input].Type == gp.Category)
		if b.inputs[input].Type != gp.Category {
			t.ordered++
		}
	}
	for _, role := range append([]Role{Variance}, family.roles...) {
		if err := b.role(&t, written, role); err != nil {
			return err
		}
	}
	t.index()
	t.spread = spread(&t, b.x)
	b.features += t.shape.features(&t)
	b.terms = append(b.terms, t)
	return nil
}

// choose returns the indices of a term's inputs.
func (b *binder) choose(written Term, reads reads) ([]int, error) {
	if reads == noInputs {
		return nil, nil
	}
	var chosen []int
	for _, name := range written.On {
		i, err := b.find(name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(chosen, i) {
			return nil, invalid("on= of %s names %s twice", written.Kind, gp.Quote(name))
		}
		chosen = append(chosen, i)
	}
	for i := range b.inputs {
		if written.On == nil {
			chosen = append(chosen, i)
		}
	}
	if reads != allInputs {
		chosen = slices.DeleteFunc(chosen, func(i int) bool { return b.inputs[i].Type == gp.Category })
	}
	switch {
	case len(chosen) == 0:
		return nil, invalid("%s needs a number or time input, and has only categories; use rbf for those", written.Kind)
	case reads == oneOrderedInput && len(chosen) > 1:
		return nil, invalid("%s takes one input; choose it, as in %[1]s(on=%s)", written.Kind, quoteName(b.inputs[chosen[0]].Name))
	}
	return chosen, nil
}

func (b *binder) find(name string) (int, error) {
	i := slices.IndexFunc(b.inputs, func(input gp.Input) bool { return input.Name == name })
	if i < 0 {
		i = slices.IndexFunc(b.inputs, func(input gp.Input) bool { return strings.EqualFold(input.Name, name) })
	}
	if i < 0 {
		const listed = 20
		names := list(b.inputs[:min(listed, len(b.inputs))], true, func(input gp.Input) string { return gp.Quote(input.Name) })
		return 0, invalid("there is no input %s; the inputs begin %s", gp.Quote(name), names)
	}
	return i, nil
}

// role adds the numbers of one of the term's parameters.
func (b *binder) role(t *term, written Term, role Role) error {
	count, shared := 1, !role.perInput() || role == Lengthscale && written.Isotropic
	if role.perInput() {
		count = len(t.inputs)
	}
	setting, given := written.Setting(role)
	switch {
	case !given:
		setting.Values = []Value{{}}
	case len(setting.Values) > 1 && shared:
		return invalid("an isotropic %s has one lengthscale, not a list", t.kind)
	case len(setting.Values) > 1 && len(setting.Values) != count:
		return invalid("%s of %s lists %d values for %d inputs; give one for each, or one for all", role, t.kind, len(setting.Values), count)
	}
	for i := range count {
		if shared && i > 0 {
			t.numbers = append(t.numbers, t.numbers[len(t.numbers)-1])
			continue
		}
		p := Parameter{Value: setting.Values[i%len(setting.Values)], Role: role, Kind: t.kind, Term: len(b.terms), Inputs: t.inputs}
		if !shared {
			p.Inputs = t.inputs[i : i+1]
		}
		if p.Temporal && !b.measuresTime(p) {
			return invalid("%s of %s is written as a time, but does not measure a time input; give a plain number, or choose the input with on=", role, t.kind)
		}
		t.numbers = append(t.numbers, b.number(p))
	}
	return nil
}

// HasUnit reports whether the parameter is in the units of its inputs.
func (p Parameter) HasUnit() bool {
	return p.Role == Period || p.Role.isPlace() || p.Role == Lengthscale && p.Kind != "periodic"
}

func (b *binder) measuresTime(p Parameter) bool {
	return p.HasUnit() && !slices.ContainsFunc(p.Inputs, func(i int) bool { return b.inputs[i].Type != gp.Time })
}

func (b *binder) number(p Parameter) number {
	n := number{role: p.Role, value: p.Initial(), learned: -1}
	switch {
	case p.Fixed:
	case p.Role.isPlace():
		n.value = b.defaultPlace(p.Role, p.Inputs[0])
	default:
		n.learned = len(b.learned)
		b.learned = append(b.learned, p)
	}
	return n
}

func (b *binder) defaultPlace(role Role, input int) float64 {
	if b.x.Len() == 0 {
		return 0
	}
	column := b.x.Column(input)
	if role == Origin {
		return slices.Min(column)
	}
	floats.AddConst(-b.centre[input], column)
	return b.centre[input] + stat.Mean(column, nil)
}
