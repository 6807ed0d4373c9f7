package express

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"
)

// presence is a request's context, which ends when the client leaves or the handler returns.
// It watches the connection only from the time that someone asks, which a quick handler never does.
type presence struct {
	conn    *conn
	once    sync.Once
	ctx     context.Context
	unwatch func()
}

// ended stands for the context of a request that is asked about only after its handler has returned.
var ended = func() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}()

func (p *presence) Deadline() (time.Time, bool) { return time.Time{}, false }
func (p *presence) Value(any) any               { return nil }
func (p *presence) Done() <-chan struct{}       { return p.watched().Done() }
func (p *presence) Err() error                  { return p.watched().Err() }

func (p *presence) watched() context.Context {
	p.once.Do(p.watch)
	return p.ctx
}

func (p *presence) watch() {
	ctx, cancel := context.WithCancel(context.Background())
	c := p.conn
	var reading sync.WaitGroup
	if len(c.unread) == 0 { // a client that has sent its next request is taken to be there
		_ = c.SetReadDeadline(time.Time{}) // fails only on a closed connection, as the read then does
		reading.Go(func() {
			if err := c.fill(); err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
				cancel()
			}
		})
	}
	p.ctx, p.unwatch = ctx, func() {
		cancel()
		_ = c.SetReadDeadline(time.Unix(1, 0))
		reading.Wait()
	}
}

// end gives the connection back to the lane.
func (p *presence) end() {
	p.once.Do(func() { p.ctx = ended })
	if p.unwatch != nil {
		p.unwatch()
	}
}
