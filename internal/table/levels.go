package table

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"gpserver/internal/model/gp"
)

// levelKey is equal for spellings of one level: North and NORTH, or 7 and 7.0. One or two letters
// keep their case, since A and a, or mW and MW, are often meant to differ.
func levelKey(cell string) string {
	if len(cell) > maxFolded {
		return cell
	}
	cell = strings.Join(strings.Fields(norm.NFKC.String(unguard(cell))), " ")
	if whole, fraction, ok := strings.Cut(cell, "."); ok && fraction == "0" && isNumber(whole) {
		return whole
	}
	if utf8.RuneCountInString(cell) <= 2 && !strings.EqualFold(cell, "no") {
		return cell
	}
	return strings.ToLower(strings.TrimSuffix(cell, "."))
}

// levelIndex finds a category's levels. A few cells search the list, which spares a one-row
// request the cost of a map over thousands of levels.
type levelIndex struct {
	levels []string
	exact  map[string]int
	byKey  map[string]int // built when a cell first fails to match exactly; -1 where levels share a key
}

func newLevelIndex(levels []string, cells int) *levelIndex {
	index := &levelIndex{levels: slices.Clip(levels)}
	if cells > 16 {
		index.exact = make(map[string]int, len(levels))
		for level, text := range levels {
			index.exact[text] = level
		}
	}
	return index
}

func (x *levelIndex) find(cell string) (level int, ok bool) {
	if x.exact == nil {
		level = slices.Index(x.levels, cell)
		return level, level >= 0
	}
	level, ok = x.exact[cell]
	return level, ok
}

// findAlike finds a level that is spelled otherwise.
func (x *levelIndex) findAlike(cell string) (level int, ok bool) {
	if x.byKey == nil {
		x.byKey = make(map[string]int, len(x.levels))
		for level := range x.levels {
			x.addKey(level)
		}
	}
	level, ok = x.byKey[levelKey(cell)]
	return level, ok && level >= 0
}

func (x *levelIndex) addKey(level int) {
	key := levelKey(x.levels[level])
	if _, shared := x.byKey[key]; shared {
		level = -1
	}
	x.byKey[key] = level
}

func (x *levelIndex) add(cell string) int {
	level, text := len(x.levels), strings.Clone(cell)
	x.levels = append(x.levels, text)
	if x.exact != nil {
		x.exact[text] = level
	}
	if x.byKey != nil {
		x.addKey(level)
	}
	return level
}

// readLevels converts a category, whose new levels follow the old in the order in which they appear.
func (r *reader) readLevels(c *column) error {
	index, merged := newLevelIndex(c.Levels, r.count), false
	for row, cell := range c.text.all() {
		switch cell {
		case nestedCell:
			return r.badCell(c, row, "invalid_level", "a level", "")
		case nullCell:
			cell = ""
		}
		level, ok := index.find(cell)
		if !ok && !c.declared {
			if level, ok = index.findAlike(cell); ok && !merged {
				merged = true
				r.warnf("merged_levels", "in column %s, spellings such as %s and %s are read as one level; types=%s:category keeps them apart",
					gp.Quote(c.Name), gp.Quote(index.levels[level]), gp.Quote(cell), asOption(c.Name))
			}
		}
		switch {
		case ok:
		case !r.addLevels:
			return r.cellErrorf(row, c.index, "unseen_level", "the model has not seen the level %s of %s; it knows %s",
				gp.Quote(cell), gp.Quote(c.Name), listNames(c.Levels))
		case len(index.levels) == gp.MaxLevels:
			return r.tooManyLevels(c, row)
		default:
			level = index.add(cell)
		}
		c.set(row, float64(level))
	}
	c.knownLevels, c.Levels = len(c.Levels), index.levels
	if c.inferred && isIdentifier(c.Name, len(c.Levels), r.count) {
		return r.dropIdentifier(c)
	}
	return nil
}

func (r *reader) tooManyLevels(c *column, rows int) error {
	if c.inferred && isIdentifier(c.Name, gp.MaxLevels, rows) {
		return r.dropIdentifier(c)
	}
	err := r.columnErrorf(c.index, "too_many_levels", "has more than %d levels; group them, or leave it out with the option inputs", gp.MaxLevels)
	err.Kind = gp.TooLarge
	return err
}

// dropLostLevels removes the new levels that no row of x has any more, so that they count as unseen.
func (r *reader) dropLostLevels(x gp.Rows) {
	for j, c := range r.inputs {
		if c.Type != gp.Category {
			continue
		}
		levels, renumbered := slices.Clone(c.Levels[:c.knownLevels]), map[int]int{}
		for i := range x.Len() {
			level := int(x.Row(i)[j])
			if level < c.knownLevels {
				continue
			}
			if _, ok := renumbered[level]; !ok {
				renumbered[level], levels = len(levels), append(levels, c.Levels[level])
			}
			x.Row(i)[j] = float64(renumbered[level])
		}
		c.Levels = levels
	}
}
