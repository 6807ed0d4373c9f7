package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"gpserver/internal/model/gp"
)

// maxFolded is the length past which a name or level matches only as it is written, since folding copies it.
const maxFolded = 1 << 10

// nameKey is equal for spellings of one name, such as "Unit Price" and "unit_price".
func nameKey(name string) string {
	if len(name) > maxFolded {
		return name
	}
	folded := cases.Fold().String(norm.NFKC.String(unguard(name)))
	return strings.Join(strings.FieldsFunc(folded, func(r rune) bool { return r == '_' || unicode.IsSpace(r) }), "_")
}

// find returns the column of the given name, or -1. A name as it is written beats one that is only alike.
func (r *reader) find(name string) (int, error) {
	found := r.findAll(func(j int) bool { return r.name(j) == name })
	if found == nil {
		if r.keys == nil {
			for j := range r.width {
				r.keys = append(r.keys, nameKey(r.name(j)))
			}
		}
		key := nameKey(name)
		found = r.findAll(func(j int) bool { return r.keys[j] == key })
	}
	switch len(found) {
	case 0:
		return -1, nil
	case 1:
		return found[0], nil
	}
	return -1, r.errorf("duplicate_column", "columns %d and %d are both named %s; rename one", found[0]+1, found[1]+1, gp.Quote(name))
}

func (r *reader) findAll(matches func(j int) bool) (found []int) {
	for j := range r.width {
		if matches(j) {
			found = append(found, j)
		}
	}
	return found
}

// resolve returns the column that an option gives, by name or by its number counted from 1.
func (r *reader) resolve(option, name string) (int, error) {
	j, err := r.find(name)
	if err != nil || j >= 0 {
		return j, err
	}
	if number, err := strconv.Atoi(name); err == nil && number >= 1 && number <= r.width {
		return number - 1, nil
	}
	return -1, gp.Errorf(gp.Invalid, "unknown_column", "%s names %s, which is no column; %s has %s",
		option, gp.Quote(name), r.subject(), r.listColumns()).At("/" + option)
}

func (t *Table) listColumns() string {
	names := make([]string, t.width)
	for j := range names {
		names[j] = t.name(j)
	}
	return listNames(names)
}

// ListInputs names inputs in a message.
func ListInputs(inputs []gp.Input) string {
	names := make([]string, len(inputs))
	for j, input := range inputs {
		names[j] = input.Name
	}
	return listNames(names)
}

// listNames quotes as many names as fit a message.
func listNames(names []string) string {
	var list strings.Builder
	for i, name := range names {
		if list.Len() > 400 {
			fmt.Fprintf(&list, " and %d more", len(names)-i)
			break
		}
		if i > 0 {
			list.WriteString(", ")
		}
		list.WriteString(gp.Quote(name))
	}
	return list.String()
}

// asOption returns a column's name for an option that a message suggests.
func asOption(name string) string {
	if len(name) > 60 || strings.ContainsAny(name, ",\"\n") {
		return "NAME"
	}
	return name
}

// hasWord reports whether the first or last word of a name, as in order_id or OrderID, is one of those given.
func hasWord(name string, words ...string) bool {
	var spaced strings.Builder
	var previous rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	parts := strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
	return len(parts) > 0 && (slices.Contains(words, parts[0]) || slices.Contains(words, parts[len(parts)-1]))
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(count) + " " + noun + "s"
}
