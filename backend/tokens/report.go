package tokens

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/client/clients"
	"belay/backend/clock"
	"belay/backend/environ"
	"belay/backend/fault"
	"belay/backend/history/stores"
)

// unknownModel stands for that of a call whose transcript names none.
const unknownModel = "unknown"

var groupings = []string{"day", "model", "repo", "agent", "login", "client"}

// question is a wire.TokenQuery that has been checked.
type question struct {
	by, client, since, until string
	zone                     *time.Location
}

// Report brings the count up to date, the caller's own homes included, and adds it up.
func (s *Service) Report(ctx context.Context, query wire.TokenQuery) (report wire.TokenReport, err error) {
	q, err := parseQuery(query, clock.Now())
	if err != nil {
		return report, err
	}
	prices, err := loadPrices(s.Home.File(pricesFile))
	if err != nil {
		return report, err
	}
	defer s.Stores.Hurry()()
	if err := s.Stores.Notice(ctx, query.Env, query.Dir); err != nil {
		return report, err
	}
	homes, err := s.Stores.Homes(ctx)
	if err != nil {
		return report, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.load(ctx); err != nil {
		return report, err
	}
	problems, err := s.count(ctx, homes)
	if err != nil {
		return report, err
	}
	legs, err := s.owners(ctx)
	groups, all := s.group(q, legs), byModel{}
	report = wire.TokenReport{
		By: q.by, Since: wire.OrNil(q.since), Until: wire.OrNil(q.until), Rows: []wire.TokenRow{},
		PricesDate: pricesDate, PricesFile: s.Home.File(pricesFile), Problems: append([]string{}, problems...),
	}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		for model, tokens := range groups[key] {
			all[model] = plus(all[model], tokens)
		}
		counts, cost := groups[key].total(prices)
		report.Rows = append(report.Rows, wire.TokenRow{Key: wire.OrNil(key), TokenCounts: counts, TokenCost: cost})
	}
	if size := func(r wire.TokenRow) int64 { return r.Input + r.Output + r.CacheRead + r.CacheWrite }; q.by != "day" {
		slices.SortStableFunc(report.Rows, func(a, b wire.TokenRow) int { return cmp.Compare(size(b), size(a)) })
	}
	report.Totals, report.TokenCost = all.total(prices)
	return report, err
}

type byModel map[string]client.Tokens

func (s *Service) group(q question, legs owners) map[string]byModel {
	type owned struct {
		*source
		legs []stores.Leg
	}
	sources := make(map[int64]owned, len(s.sources))
	for where, each := range s.sources {
		if q.client == "" || q.client == where.client {
			sources[each.ID] = owned{each, legs.of(each)}
		}
	}
	groups := map[string]byModel{}
	for _, each := range s.slots {
		from, wanted := sources[each.Source]
		day := time.UnixMilli(each.At).In(q.zone).Format(time.DateOnly)
		if !wanted || each.Tokens == (client.Tokens{}) || day < q.since || q.until != "" && day > q.until {
			continue
		}
		leg, model := stores.Leg{Login: from.Login}, cmp.Or(each.Model, unknownModel)
		if begun := begunBy(from.legs, each.At); begun > 0 {
			leg = from.legs[begun-1]
		}
		key := [...]string{day, model, from.Repo, leg.Agent, string(leg.Login), leg.Login.ClientName()}[slices.Index(groupings, q.by)]
		if groups[key] == nil {
			groups[key] = byModel{}
		}
		groups[key][model] = plus(groups[key][model], each.Tokens)
	}
	return groups
}

func (b byModel) total(prices prices) (wire.TokenCounts, wire.TokenCost) {
	var sum client.Tokens
	var dollars float64
	cost := wire.TokenCost{Unpriced: []string{}}
	for _, model := range slices.Sorted(maps.Keys(b)) {
		sum = plus(sum, b[model])
		if price, known := prices.of(model); known {
			dollars += price.cost(b[model])
		} else {
			cost.Unpriced = append(cost.Unpriced, model)
		}
	}
	if len(b) == 0 || len(cost.Unpriced) < len(b) {
		cost.Cost = new(math.Round(dollars*1e8) / 1e8)
	}
	return wire.TokenCounts{Input: sum.Input, Output: sum.Output, CacheRead: sum.CacheRead, CacheWrite: sum.CacheWrite}, cost
}

func parseQuery(query wire.TokenQuery, now time.Time) (q question, err error) {
	tidy := func(text string) string { return strings.ToLower(strings.TrimSpace(text)) }
	q = question{by: cmp.Or(tidy(query.By), "day"), client: tidy(query.Client), zone: environ.Env(query.Env).Zone()}
	if !slices.Contains(groupings, q.by) {
		return q, fault.New(fault.Usage, "tokens cannot be grouped by %q; choose one of %s", query.By, strings.Join(groupings, ", "))
	}
	var counted []string
	for _, each := range clients.All() {
		if _, can := each.(client.Counter); can {
			counted = append(counted, each.Name())
		}
	}
	if q.client != "" && !slices.Contains(counted, q.client) {
		return q, fault.New(fault.Usage, "%q is not a client that records its tokens; choose one of %s", query.Client, strings.Join(counted, ", "))
	}
	if query.Zone != "" {
		if q.zone, err = time.LoadLocation(query.Zone); err != nil {
			return q, fault.New(fault.Usage, "%q is not a time zone; give a name such as Europe/Paris", query.Zone)
		}
	}
	if q.since, err = parseDay(tidy(query.Since), now.In(q.zone)); err != nil {
		return q, err
	}
	if q.until, err = parseDay(tidy(query.Until), now.In(q.zone)); err == nil && q.until != "" && q.until < q.since {
		err = fault.New(fault.Usage, "the first day, %s, is after the last, %s; swap them", q.since, q.until)
	}
	return q, err
}

func parseDay(text string, now time.Time) (string, error) {
	if text == "" {
		return "", nil
	}
	for _, layout := range []string{"2006-1-2", "2006/1/2", "20060102"} {
		if day, err := time.Parse(layout, text); err == nil {
			return day.Format(time.DateOnly), nil
		}
	}
	count, err := strconv.ParseUint(text[:len(text)-1], 10, 16)
	if days := int(count) * map[byte]int{'d': 1, 'w': 7}[text[len(text)-1]]; err == nil && days > 0 {
		return time.Date(now.Year(), now.Month(), now.Day()+1-days, 12, 0, 0, 0, time.UTC).Format(time.DateOnly), nil
	}
	return "", fault.New(fault.Usage, "%q is not a day; write one as 2026-09-01, or as 7d or 4w for so long up to today", text)
}
