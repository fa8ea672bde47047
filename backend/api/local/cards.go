package local

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"belay/backend/api/wire"
)

// AddCard adds a card.
func (c Client) AddCard(ctx context.Context, request wire.NewCard) (wire.Card, error) {
	return call[wire.Card](ctx, c, http.MethodPost, "/cards", request)
}

// Cards lists a page of cards, newest first.
func (c Client) Cards(ctx context.Context, q wire.CardQuery) (wire.CardPage, error) {
	query := url.Values{"lane": {q.Lane}, "status": {q.Status}, "repo": {q.Repo}}
	return call[wire.CardPage](ctx, c, http.MethodGet, fmt.Sprintf("/cards?%s&before=%d&limit=%d", query.Encode(), q.Before, q.Limit), nil)
}

// Card describes one card.
func (c Client) Card(ctx context.Context, id int64) (wire.CardDetail, error) {
	return call[wire.CardDetail](ctx, c, http.MethodGet, fmt.Sprint("/cards/", id), nil)
}

// CardReview reads a card's bundle, test tail and artifacts.
func (c Client) CardReview(ctx context.Context, id int64) (wire.CardReview, error) {
	return call[wire.CardReview](ctx, c, http.MethodGet, fmt.Sprintf("/cards/%d/review", id), nil)
}

// CardDiff is a card's work. Stat leaves the patches out.
func (c Client) CardDiff(ctx context.Context, id int64, stat bool) (wire.Diff, error) {
	return call[wire.Diff](ctx, c, http.MethodGet, fmt.Sprintf("/cards/%d/diff?stat=%t", id, stat), nil)
}

// CardLog reads part of a leg's log.
func (c Client) CardLog(ctx context.Context, id int64, q wire.CardLogQuery) (wire.CardLog, error) {
	return call[wire.CardLog](ctx, c, http.MethodGet, fmt.Sprintf("/cards/%d/log?leg=%d&after=%d&wait=%t", id, q.Leg, q.After, q.Wait), nil)
}

// SuggestedLeases cover what a card has changed.
func (c Client) SuggestedLeases(ctx context.Context, id int64) (wire.CardLeases, error) {
	return call[wire.CardLeases](ctx, c, http.MethodGet, fmt.Sprintf("/cards/%d/suggested-leases", id), nil)
}

// ActOnCard runs, pauses, resumes, kills, reassigns, retries or reviews a card.
func (c Client) ActOnCard(ctx context.Context, id int64, action string, with wire.CardAction) (wire.Card, error) {
	return call[wire.Card](ctx, c, http.MethodPost, fmt.Sprintf("/cards/%d/actions/%s", id, action), with)
}

// TakeCard continues a card in a terminal.
func (c Client) TakeCard(ctx context.Context, id int64, request wire.Continuation) (wire.StartedAgent, error) {
	return call[wire.StartedAgent](ctx, c, http.MethodPost, fmt.Sprintf("/cards/%d/take", id), request)
}

// RemoveCard forgets a card, and removes its worktree.
func (c Client) RemoveCard(ctx context.Context, id int64, options wire.RemovalOptions) (wire.RemovedCard, error) {
	path := fmt.Sprintf("/cards/%d?force=%t&keep_worktree=%t", id, options.Force, options.KeepWorktree)
	return call[wire.RemovedCard](ctx, c, http.MethodDelete, path, nil)
}

// HaltCards pauses the cards that run, before a shutdown.
func (c Client) HaltCards(ctx context.Context) error {
	return c.do(ctx, http.MethodPost, "/floor/halt", nil)
}
