package service

import (
	"slices"

	"gpserver/internal/model/gp"
	"gpserver/internal/store"
)

// Precondition limits a change to some states of its model. The zero value allows any.
type Precondition struct {
	Exists   bool    // the model must exist
	Versions []int64 // if not nil, its version must be one of these
	Absent   bool    // the model must not exist
}

// check tests a model, which is the zero value if there is none.
func (p Precondition) check(m store.Model) error {
	const code = "version_mismatch"
	switch exists := m.ID != ""; {
	case !exists && p.Exists:
		return gp.Errorf(gp.Precondition, code, "If-Match needs a model that exists, and this one does not")
	case exists && p.Absent:
		return gp.Errorf(gp.Precondition, code, "If-None-Match forbids replacing this model, which exists")
	case exists && p.Versions != nil && !slices.Contains(p.Versions, m.Version):
		return gp.Errorf(gp.Precondition, code, "the model is at version %d, which If-Match does not name; read it again", m.Version)
	}
	return nil
}
