package repair

import (
	"context"
	"errors"
)

// planFunc returns the edits that a snapshot needs, in file order.
type planFunc func(*snapshot) ([]edit, error)

// preview plans without a lock, and changes nothing.
func (s *store) preview(plan planFunc) ([]edit, error) {
	from, err := takeSnapshot(s.transcript)
	if err != nil {
		return nil, err
	}
	defer from.file.Close()
	return plan(from)
}

// changeIfNeeded is change, but leaves no store beside a transcript that never needed one.
func (s *store) changeIfNeeded(ctx context.Context, action string, plan planFunc) (backup string, err error) {
	if !exists(s.folder) {
		edits, err := s.preview(plan)
		if err != nil || len(edits) == 0 {
			return "", err
		}
	}
	return s.change(ctx, action, plan)
}

// change applies the edits that plan asks for, one process at a time, and returns the backup if there were any.
func (s *store) change(ctx context.Context, action string, plan planFunc) (backup string, err error) {
	lock, err := s.lock(ctx)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	if err := s.load(); err != nil {
		return "", err
	}
	if err := s.recover(); err != nil {
		return "", err
	}
	from, err := takeSnapshot(s.transcript)
	if err != nil {
		return "", err
	}
	defer from.file.Close()
	if err := s.reached("opened"); err != nil {
		return "", err
	}
	edits, err := plan(from)
	if err != nil || len(edits) == 0 {
		return "", err
	}
	if err := s.reached("planned"); err != nil {
		return "", err
	}
	next := record{Format: storeFormat, Action: action, Edits: edits, number: 1}
	if len(s.records) > 0 {
		next.number = s.records[len(s.records)-1].number + 1
	}
	if err := s.replace(ctx, from, &next); err != nil {
		return "", err
	}
	return s.path(next.number, "backup"), s.prune()
}
