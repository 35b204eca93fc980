package controllers

import (
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/valkeyoperator/valkey-operator/controllers/internal/act"
)

// lostRace reports whether all that went wrong is that someone else wrote first. The next pass sees what they wrote.
func lostRace(err error) bool { return err != nil && withoutRaces(err) == nil }

// withoutRaces returns what is left of some joined errors once the lost races are taken out.
func withoutRaces(err error) error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && raced(err) {
		var rest []error
		for _, part := range joined.Unwrap() {
			rest = append(rest, withoutRaces(part))
		}
		return errors.Join(rest...)
	}
	if raced(err) {
		return withoutRaces(errors.Unwrap(err))
	}
	return err
}

// raced reports whether any part of err is a lost race.
func raced(err error) bool {
	switch wrapper := err.(type) { //nolint:errorlint // It walks the tree itself, since errors.As stops at the first match.
	case nil:
		return false
	case interface{ Unwrap() []error }:
		return slices.ContainsFunc(wrapper.Unwrap(), raced)
	case interface{ Unwrap() error }:
		return raced(wrapper.Unwrap())
	}
	return errors.Is(err, act.ErrOvertaken) || apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err)
}
