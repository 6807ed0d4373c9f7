package kernel

import (
	"maps"
	"math"
	"slices"
	"strings"

	"gpserver/internal/model/gp"
)

// Parse reads a kernel expression:
//
//	sum      = product {"+" product}
//	product  = factor {"*" factor}
//	factor   = "(" sum ")" | kind ["(" [argument {"," argument}] ")"]
//	argument = "isotropic" | "on" "=" names | role ("=" | "~") values
//	value    = number | number ".." number ["~" number] | "~" number
//
// Names and values are single, or lists in square brackets. Errors are of type *gp.Error.
func Parse(text string) (Expr, error) {
	p := parser{scanner: scanner{rest: text}}
	expr := p.sum(0)
	if p.skip(); p.rest != "" {
		p.expected(`"+" or "*" (in a URL, write + as %2B)`)
	}
	if p.err != nil {
		return Expr{}, p.err
	}
	return expr, nil
}

type parser struct {
	scanner
	terms int
}

func (p *parser) sum(depth int) Expr {
	return p.chain(Sum, "+", func() Expr {
		return p.chain(Product, "*", func() Expr { return p.factor(depth) })
	})
}

func (p *parser) chain(op Op, sign string, operand func() Expr) Expr {
	parts := []Expr{operand()}
	for p.accept(sign) {
		parts = append(parts, operand())
	}
	return Join(op, parts...)
}

func (p *parser) factor(depth int) Expr {
	if !p.accept("(") {
		return Expr{Term: p.term()}
	}
	if depth == gp.MaxBracketDepth {
		p.fail(tooLarge("brackets may be %d deep at most; remove some", gp.MaxBracketDepth))
		return Expr{}
	}
	inner := p.sum(depth + 1)
	p.require(")")
	return inner
}

func (p *parser) term() Term {
	term := Term{Kind: strings.ToLower(p.name("a term such as rbf"))}
	if _, known := families[term.Kind]; !known {
		kinds := strings.Join(slices.Sorted(maps.Keys(families)), ", ")
		p.fail(invalid("there is no term %s; choose from %s", gp.Quote(term.Kind), kinds))
	}
	if p.terms++; p.terms > gp.MaxTerms {
		p.fail(tooLarge("it may have %d terms at most; remove some", gp.MaxTerms))
	}
	if p.accept("(") && !p.accept(")") {
		for more := true; more; more = p.accept(",") {
			p.argument(&term)
		}
		p.require(")")
	}
	return term
}

func (p *parser) argument(term *Term) {
	name, family := p.name("a parameter's name, as in lengthscale=2"), families[term.Kind]
	_, repeated := term.Setting(Role(name))
	switch {
	case !slices.Contains(family.arguments(), name):
		p.fail(invalid("%s has no parameter %s; it takes %s", term.Kind, gp.Quote(name), strings.Join(family.arguments(), ", ")))
	case repeated || name == "on" && term.On != nil:
		p.fail(invalid("%s is given twice in %s; for bounds with a start, write 10..14~12", name, term.Kind))
	case name == "isotropic":
		term.Isotropic = true
	case name == "on":
		p.require("=")
		p.items(func() { term.On = append(term.On, p.inputName()) })
	default:
		term.Settings = append(term.Settings, p.setting(term.Kind, Role(name)))
	}
}

// items reads one item, or a list of them, and reports which.
func (p *parser) items(item func()) (isList bool) {
	if !p.accept("[") {
		item()
		return false
	}
	for count, more := 0, true; more; more = p.accept(",") {
		if count++; count > gp.MaxInputs {
			p.fail(tooLarge("a list may have %d entries at most, one for each input", gp.MaxInputs))
		}
		item()
	}
	p.require("]")
	return true
}

func (p *parser) setting(kind string, role Role) Setting {
	setting, started := Setting{Role: role}, p.accept("~")
	if !started {
		p.require("=")
	}
	setting.List = p.items(func() { setting.Values = append(setting.Values, p.value(kind, role, started)) })
	if len(setting.Values) > 1 && !role.perInput() {
		p.fail(invalid("%s of %s is one number, not a list", role, kind))
	}
	return setting
}

func (p *parser) value(kind string, role Role, started bool) Value {
	var v Value
	read := func() float64 {
		number, temporal := p.number()
		v.Temporal = v.Temporal || temporal
		zeroNoise := kind == white && number == 0
		if math.Abs(number) > 1e300 || number < 1e-300 && !role.isPlace() && !zeroNoise {
			p.fail(invalid("%s of %s must be positive and at most 1e300, not %g", role, kind, number))
		}
		return number
	}
	started = started || p.accept("~")
	v.Number = read()
	bounded := !started && p.accept("..")
	if bounded {
		v.Low, v.High, v.Number = v.Number, read(), 0
		if started = p.accept("~"); started {
			v.Number = read()
		}
	}
	v.Fixed = !started && !bounded
	switch {
	case !v.Fixed && role.isPlace():
		p.fail(invalid("%s of %s is not learned; give it as %s=NUMBER", role, kind, role))
	case bounded && v.Low >= v.High:
		p.fail(invalid("the bounds of %s in %s must rise, as in 0.5..5", role, kind))
	case started && (v.Number == 0 || bounded && (v.Number < v.Low || v.Number > v.High)):
		p.fail(invalid("the start of %s in %s must be positive and within its bounds", role, kind))
	}
	return v
}

// SplitNoise takes the white summand out of e and returns what it said of the noise, or nil if there is none.
func (e Expr) SplitNoise() (signal Expr, noise *Value, err error) {
	var rest []Expr
	for _, summand := range e.Operands(Sum) {
		switch {
		case !slices.ContainsFunc(summand.Terms(), func(t Term) bool { return t.Kind == white }):
			rest = append(rest, summand)
		case summand.Op != Single || noise != nil:
			return Expr{}, nil, invalid("white is the noise, so it stands once, as a top-level summand, as in rbf + white")
		default:
			noise = &Value{}
			if setting, given := summand.Term.Setting(Variance); given {
				noise = &setting.Values[0]
			}
		}
	}
	if rest == nil {
		return Expr{}, nil, invalid("white alone is noise with no function under it; write constant + white")
	}
	return Join(Sum, rest...), noise, nil
}
