package wire

// TokenQuery chooses and groups model calls.
type TokenQuery struct {
	Caller
	By     string `json:"by,omitempty" doc:"day (the default), model, repo, agent, login or client."`
	Client string `json:"client,omitempty"`
	Since  string `json:"since,omitempty" doc:"The first day: 2026-09-01, or 7d or 4w for so long up to and including today."`
	Until  string `json:"until,omitempty" doc:"The last day, in the same forms."`
	Zone   string `json:"zone,omitempty" doc:"The IANA zone of the days. By default the caller's."`
}

// TokenCounts are disjoint: input leaves out what was cached, and output includes reasoning.
type TokenCounts struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
}

// TokenCost is an estimate at list prices.
type TokenCost struct {
	Cost     *float64 `json:"cost" doc:"US dollars for the models that have a price; null when none has."`
	Unpriced []string `json:"unpriced" nullable:"false" doc:"The models that have no price, and that the cost leaves out."`
}

// TokenRow is one group of calls.
type TokenRow struct {
	Key *string `json:"key" doc:"The day, model, repository, agent, login or client; null for calls that have none."`
	TokenCounts
	TokenCost
}

// TokenReport is what `belay tokens` shows.
type TokenReport struct {
	By     string      `json:"by"`
	Since  *string     `json:"since" doc:"The first day that was asked for."`
	Until  *string     `json:"until"`
	Totals TokenCounts `json:"totals"`
	TokenCost
	Rows       []TokenRow `json:"rows" nullable:"false" doc:"Days come in order, and anything else by its number of tokens."`
	PricesDate string     `json:"prices_date" doc:"The day of the built-in prices."`
	PricesFile string     `json:"prices_file" doc:"The file that adds to them and overrides them."`
	Problems   []string   `json:"problems" nullable:"false" doc:"What could not be read, and so is not counted."`
}
