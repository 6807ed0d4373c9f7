package store

import (
	"context"
	"strings"
	"time"

	"github.com/pressly/goose/v3"
)

const (
	statementTimeout   = 10 * time.Second
	transactionTimeout = 5 * time.Minute
)

// dialect holds what differs between the two databases.
type dialect struct {
	name goose.Dialect
	// macros expands {now}, the database's clock in Unix milliseconds, and {lock}, which locks the selected rows.
	macros *strings.Replacer
	// remote says that the database may fall silent, so that every wait needs a time-out.
	remote bool
}

// bound returns the context for a call to the database. SQLite gets one that cannot end,
// because watching a context costs a goroutine and more time than most statements.
func (d *dialect) bound(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if d.remote {
		return context.WithTimeout(ctx, timeout)
	}
	return context.WithoutCancel(ctx), func() {}
}

// watch cancels a transaction unless stop is called within the time that one statement may take.
func (d *dialect) watch(cancel context.CancelFunc) (stop func() bool) {
	if d.remote {
		return time.AfterFunc(statementTimeout, cancel).Stop
	}
	return func() bool { return true }
}
