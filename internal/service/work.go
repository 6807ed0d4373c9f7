package service

import (
	"context"

	"gpserver/internal/model"
)

// Run does work of the caller's own, such as drawing, within the budgets of memory and processors.
func (c *Call) Run(ctx context.Context, what string, cost model.Cost, work func() error) error {
	_, err := compute(ctx, c, task{what: what, cost: cost}, func() (struct{}, error) { return struct{}{}, work() })
	return err
}
