package login

import (
	"context"
	"errors"
	"fmt"

	"belay/backend/client"
	"belay/backend/environ"
)

// Trust records in every installed login that a folder is trusted, and lists those that now trust it.
func (s *Service) Trust(ctx context.Context, dir string, env environ.Env) ([]ID, error) {
	trusting := []ID{}
	place, err := s.PlaceOf(dir, env)
	if err != nil {
		return trusting, err
	}
	all, err := s.All(ctx)
	for _, id := range all {
		opened, missing := s.Open(ctx, id, place)
		truster, asks := opened.Client.(client.FolderTruster)
		if missing != nil || !asks {
			continue
		}
		already, failure := truster.Trusts(opened.Login)
		if failure == nil && !already {
			failure = truster.Trust(opened.Login)
		}
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("%s does not trust it: %w", id.Title(), failure))
		} else {
			trusting = append(trusting, id)
		}
	}
	return trusting, err
}
