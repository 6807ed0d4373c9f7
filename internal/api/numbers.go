package api

import (
	"bufio"
	"errors"
	"math"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"gpserver/internal/model/gp"
)

var errNotFinite = errors.New("a reply holds a number that is not finite")

// numbers writes a JSON object that is mostly numbers, on which reflection would spend as long as on their digits.
// Its names need no escapes, and it leaves out an empty list. After an error it writes nothing.
type numbers struct {
	out  *bufio.Writer
	next byte // what goes before the next member
	err  error
}

// replyNumbers answers with the members that write gives, of which there must be one at least.
func (x *exchange) replyNumbers(write func(*numbers)) error {
	return x.stream(http.StatusOK, jsonType, func(w *bufio.Writer) error {
		n := &numbers{out: w, next: '{'}
		write(n)
		n.text("}\n")
		return n.err
	})
}

func (n *numbers) write(text []byte) {
	if n.err == nil {
		_, n.err = n.out.Write(text)
	}
}

func (n *numbers) text(text string) {
	if n.err == nil {
		_, n.err = n.out.WriteString(text)
	}
}

func (n *numbers) name(name string) {
	n.write(append(append(append(n.out.AvailableBuffer(), n.next, '"'), name...), '"', ':'))
	n.next = ','
}

func (n *numbers) values(values []float64) {
	before := byte('[')
	for i := 0; i < len(values) && n.err == nil; i++ {
		if !(math.Abs(values[i]) <= math.MaxFloat64) {
			n.err = errNotFinite
		}
		n.write(jsontext.AppendFloat(append(n.out.AvailableBuffer(), before), values[i], 64))
		before = ','
	}
	n.text("]")
}

func (n *numbers) list(name string, values []float64) {
	if len(values) > 0 {
		n.name(name)
		n.values(values)
	}
}

func (n *numbers) rows(name string, rows gp.Rows) {
	if len(rows.Values) == 0 {
		return
	}
	n.name(name)
	before := "["
	for i := range rows.Len() {
		n.text(before)
		n.values(rows.Row(i))
		before = ","
	}
	n.text("]")
}

func (n *numbers) whole(name string, value uint64) {
	n.name(name)
	n.write(strconv.AppendUint(n.out.AvailableBuffer(), value, 10))
}

// other writes a member of any type.
func (n *numbers) other(name string, value any) {
	if n.name(name); n.err == nil {
		n.err = json.MarshalWrite(n.out, value, replyOptions)
	}
}
