package linalg

import "errors"

// PivotTolerance is the share of its diagonal element under which a pivot of a covariance matrix is rounding error.
const PivotTolerance = 1e-13

// SafeRatio returns the smallest multiple of its diagonal that makes a covariance matrix of n rows safe to factorise.
func SafeRatio(n int) float64 { return max(10*PivotTolerance, 1e-14*float64(n)) }

// WithJitter calls factorize with the least jitter, and while that fails with ErrNotPositive, with
// growing multiples of level, the typical diagonal element of the n rows, up to about 1e-4 of it.
func WithJitter(n int, level, least float64, factorize func(jitter float64) error) error {
	err := factorize(least)
	for ratio := SafeRatio(n); errors.Is(err, ErrNotPositive) && ratio < 1e-4; ratio *= 30 {
		if ratio*level > least {
			err = factorize(ratio * level)
		}
	}
	return err
}
