// Package interrupt lets a caller stop waiting for work that takes no context.
package interrupt

import "context"

// Await returns what work returns, or the context's error as soon as that ends. Work that has begun
// then goes on unwatched, so it must own nothing that outlives the process.
func Await[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	if ctx.Err() == nil {
		go func() {
			value, err := work()
			done <- outcome{value, err}
		}()
	}
	select {
	case o := <-done:
		return o.value, o.err
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}
