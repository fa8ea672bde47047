package local

import (
	"context"
	"net/http"
	"net/url"

	"belay/backend/api/wire"
)

// Pipelines lists those that a card in repo can name.
func (c Client) Pipelines(ctx context.Context, repo string) ([]wire.Pipeline, error) {
	return call[[]wire.Pipeline](ctx, c, http.MethodGet, "/pipelines?repo="+url.QueryEscape(repo), nil)
}

// Prompts lists the prompt templates.
func (c Client) Prompts(ctx context.Context) ([]wire.PromptTemplate, error) {
	return call[[]wire.PromptTemplate](ctx, c, http.MethodGet, "/prompts", nil)
}

// Prompt reads a template.
func (c Client) Prompt(ctx context.Context, name string) (wire.PromptTemplate, error) {
	return call[wire.PromptTemplate](ctx, c, http.MethodGet, "/prompts/"+url.PathEscape(name), nil)
}

// SetPrompt edits a template.
func (c Client) SetPrompt(ctx context.Context, name, text string) (wire.PromptTemplate, error) {
	return call[wire.PromptTemplate](ctx, c, http.MethodPut, "/prompts/"+url.PathEscape(name), wire.PromptEdit{Text: text})
}

// ResetPrompt returns a template to its default.
func (c Client) ResetPrompt(ctx context.Context, name string) (wire.PromptTemplate, error) {
	return call[wire.PromptTemplate](ctx, c, http.MethodDelete, "/prompts/"+url.PathEscape(name), nil)
}
