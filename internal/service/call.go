package service

import (
	"context"
	"errors"
	"time"

	"github.com/dustin/go-humanize"

	"gpserver/internal/model"
	"gpserver/internal/model/gp"
	"gpserver/internal/service/budget"
)

const (
	// patience is how long a call waits for memory, a processor or a factor: less than a load balancer does.
	patience = 20 * time.Second
	// longestCall is the most estimated work, in seconds, of anything but a fit.
	longestCall = 60
)

// Call is one request's use of the service. The memory that it reserves, and the
// models that it loads, count against the budget until End. One goroutine uses it.
type Call struct {
	*Service
	hold    *budget.Hold
	advance *budget.Hold // what Expect has set aside, if anything
	once    Once
}

// Begin starts a call.
func (s *Service) Begin() *Call { return &Call{Service: s, hold: s.budget.Hold()} }

// End gives back the call's memory.
func (c *Call) End() {
	c.hold.Release()
	if c.advance != nil {
		c.advance.Release()
	}
}

// Expect waits a while for the memory that the call is likely to reserve, and sets it aside. So large calls that arrive
// together take turns, where each would otherwise get part of its memory and be refused the rest.
// It is only a guess, and the client may be slow, so what is not reserved soon is given back.
func (c *Call) Expect(ctx context.Context, bytes int64) {
	const soon = 2 * time.Second
	bytes = min(bytes, c.budget.Largest()/2)
	if c.advance == nil && c.Reserve(ctx, bytes, "") == nil {
		c.advance = c.budget.Hold()
		c.hold.Move(c.advance, bytes)
		time.AfterFunc(soon, c.advance.Release)
	}
}

// Reserve takes memory, and waits a while for it if need be. what names its use in an error, as "the body" does.
func (c *Call) Reserve(ctx context.Context, bytes int64, what string) error {
	if c.advance != nil {
		bytes -= c.advance.Move(c.hold, bytes)
	}
	if bytes == 0 || c.hold.TryGrow(bytes) {
		return nil
	}
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	switch err := c.hold.Grow(waiting, bytes); {
	case err == nil:
		return nil
	case errors.Is(err, budget.ErrTooLarge):
		return c.tooLarge(what, c.hold.Size()+bytes, "use fewer rows")
	default:
		return busy(ctx, "memory_busy", "the memory for "+what+" is in use by other work; try again shortly")
	}
}

// Unreserve gives back memory before the call ends.
func (c *Call) Unreserve(bytes int64) { c.hold.Shrink(bytes) }

func (s *Service) tooLarge(what string, bytes int64, advice string) *gp.Error {
	return gp.Errorf(gp.TooLarge, "memory_limit", "%s needs %s of memory, and this server has %s for one call; %s, or raise --memory",
		what, humanize.IBytes(uint64(bytes)), humanize.IBytes(uint64(s.budget.Largest())), advice)
}

// busy returns the error of a wait that ran out, unless the caller has left.
func busy(ctx context.Context, code, detail string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return &gp.Error{Kind: gp.Busy, Code: code, Detail: detail}
}

// task describes a computation that ends with its request.
type task struct {
	what  string // its name in an error
	split string // what to do if it would take too long; empty if it may take any time
	cost  model.Cost
}

// compute runs work within the budgets of time, memory and processors. The memory stays reserved, for the result.
func compute[T any](ctx context.Context, c *Call, t task, work func() (T, error)) (T, error) {
	var none T
	if t.cost.Seconds > longestCall && t.split != "" {
		return none, gp.Errorf(gp.TooLarge, "too_much_work", "%s would take about %.0f s, and a call may take %d s; %s",
			t.what, t.cost.Seconds, longestCall, t.split)
	}
	if err := c.Reserve(ctx, t.cost.Bytes, t.what); err != nil {
		return none, err
	}
	if t.cost.Seconds >= heavySeconds {
		waiting, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		if !c.requests.take(waiting) {
			return none, busy(ctx, "processor_busy", "the processors are in use by other work; try again shortly")
		}
		defer c.requests.free()
	}
	defer makeWay()()
	return guard(work)
}
