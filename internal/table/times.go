package table

import (
	"math"
	"regexp"
	"strings"

	"github.com/ncruces/go-strftime"

	"gpserver/internal/model/gp"
)

// dateFormat is the date_format option: an order such as dmy or DD/MM/YYYY, a strftime pattern, or a count.
type dateFormat struct {
	pattern string
	orders  []dateOrder // the one that the option gives, if any
	count   timeCount
}

// timeCount is a way of writing a time as a number.
type timeCount struct{ perDay, at1970 float64 }

var timeCounts = map[string]timeCount{"unix": {secondsPerDay, 0}, "unix_ms": {1000 * secondsPerDay, 0}, "excel": {1, 25569}}

var namesOrder = regexp.MustCompile(`^(iso|(day|month|year)[-_ ]?first|[dmy]+\W*[dmy]+\W*[dmy]+([ t]h.*)?)$`)

func parseDateFormat(option string) (dateFormat, error) {
	var format dateFormat
	if option == "" {
		return format, nil
	}
	letters := strings.ToLower(option)
	if count, ok := timeCounts[letters]; ok {
		return dateFormat{count: count}, nil
	}
	if strings.Contains(option, "%") {
		format.pattern = option
		letters = strings.NewReplacer("%M", "", "%e", "d", "%Y", "y").Replace(option)
	}
	switch at := strings.IndexAny(letters, "dmy"); {
	case letters == "iso" || at >= 0 && letters[at] == 'y':
		format.orders = []dateOrder{yearFirst}
	case at >= 0 && letters[at] == 'd':
		format.orders = []dateOrder{dayFirst}
	case at >= 0:
		format.orders = []dateOrder{monthFirst}
	}
	if format.pattern == "" && !namesOrder.MatchString(letters) {
		return format, badOption("date_format", option, "dmy, mdy, ymd, unix, unix_ms, excel or a pattern such as %d/%m/%Y")
	}
	return format, nil
}

// byPattern reads a cell that follows the format's pattern or count.
func (f dateFormat) byPattern(cell string) (float64, bool) {
	if f.count.perDay != 0 {
		const first, last = -719162, 2932897 // the days of the years 1 to 9999
		count, ok := plainNumber(cell)
		days := count/f.count.perDay - f.count.at1970
		return days, ok && days >= first && days < last
	}
	if f.pattern == "" {
		return 0, false
	}
	t, err := strftime.Parse(f.pattern, cell)
	return daysOf(t), err == nil
}

// knownStamp is parseStamp for a column known to hold times, where 2024 and 20240131 are dates too.
func knownStamp(cell string) (stamp, bool) {
	switch digits, rest := cutDigits(cell); {
	case rest == "" && len(digits) == 4:
		return stamp{parts: [3]int{atoi(digits), 1, 1}}, true
	case rest == "" && len(digits) == 8:
		return compactDate(atoi(digits)), true
	}
	return parseStamp(cell)
}

// readTimes converts a column of dates, all in one order.
func (r *reader) readTimes(c *column) error {
	order, err := r.chooseOrder(c)
	if err != nil {
		return err
	}
	for row, cell := range c.text.all() {
		if r.isMissing(cell) {
			c.set(row, math.NaN())
			continue
		}
		days, ok := r.format.byPattern(cell)
		if !ok {
			if days, err = r.readStamp(c, row, order); err != nil {
				return err
			}
		}
		c.set(row, days)
	}
	return nil
}

func (r *reader) readStamp(c *column, row int, order dateOrder) (float64, error) {
	cell := c.text.at(row)
	s, ok := knownStamp(cell)
	if !ok || r.format.count.perDay != 0 && isNumber(cell) {
		return 0, r.badCell(c, row, "invalid_time", "a date or time", "write it as 2024-01-31 or 2024-01-31T09:30:00Z, or give date_format")
	}
	days, ok := s.days(order)
	if !ok {
		return 0, r.badCell(c, row, "invalid_time", "a date of the calendar, read as the rest of its column is", "correct it")
	}
	if year, _, _ := s.date(order); s.shortYear && year >= 2040 {
		return 0, r.cellErrorf(row, c.index, "ambiguous_date",
			"%s could be in %d or %d; write years with four digits, or give a date_format with %%y, which means 1969 to 2068", gp.Quote(cell), year-100, year)
	}
	return days, nil
}

// chooseOrder returns the order under which the most cells are dates. If two orders do equally well
// and disagree, nothing in the column tells them apart, and that is an error.
func (r *reader) chooseOrder(c *column) (dateOrder, error) {
	if r.format.orders != nil {
		return r.format.orders[0], nil
	}
	var valid [3]int
	var differ [3][3]int // for two orders, 1 + the first row that they read differently
	for row, cell := range c.text.all() {
		if leading, _ := cutDigits(cell); len(leading) > 2 {
			continue
		}
		s, ok := parseStamp(cell)
		if !ok || !s.open {
			continue
		}
		var days [3]float64
		for order := range yearFirst + 1 {
			if days[order], ok = s.days(order); !ok || order == yearFirst && !s.dashed {
				continue
			}
			valid[order]++
			for earlier := range order {
				if days[earlier] != days[order] && differ[earlier][order] == 0 {
					differ[earlier][order] = row + 1
				}
			}
		}
	}
	best := dateOrder(0)
	for order := range yearFirst + 1 {
		if valid[order] > valid[best] {
			best = order
		}
	}
	for rival := best + 1; rival <= yearFirst; rival++ {
		if row := differ[best][rival] - 1; valid[rival] == valid[best] && row >= 0 {
			return 0, r.ambiguousDate(c, row, best, rival)
		}
	}
	return best, nil
}

func (r *reader) ambiguousDate(c *column, row int, one, other dateOrder) error {
	names, options := [...]string{"day-first", "month-first", "year-first"}, [...]string{"dmy", "mdy", "ymd"}
	return r.cellErrorf(row, c.index, "ambiguous_date", "%s could be %s or %s, and no other date in the column tells; give date_format=%s or date_format=%s",
		gp.Quote(c.text.at(row)), names[one], names[other], options[one], options[other])
}
