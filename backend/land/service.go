package land

import (
	"context"
	"errors"

	"belay/backend/api/wire"
)

// Service runs the queues.
type Service struct{}

// Ask queues an agent's work.
func (s *Service) Ask(context.Context, string, wire.LandRequest) (wire.Landing, error) {
	return wire.Landing{}, errors.ErrUnsupported
}
