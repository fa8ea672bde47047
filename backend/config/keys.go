package config

import (
	"slices"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/fault"
)

// Scope says who may set a key.
type Scope int

// The scopes.
const (
	Anywhere  Scope = iota
	Trusted         // a repository only after `belay trust`
	OwnerOnly       // never a repository
)

// Spec describes a setting. In its name, CLIENT and LOGIN stand for any client or login.
type Spec struct {
	Name, Doc string
	Scope     Scope
	Default   any
	// Min and Max bound a number.
	Min, Max int64
	// CanBeOff is set for a number that may be written "off", which is 0.
	CanBeOff bool
	// Logins is set for a list whose entries are logins.
	Logins bool
	// Tidy refuses a value of the right type that makes no sense, and gives any other its usual spelling.
	Tidy func(value any) (any, error)
}

// Key is a setting whose values are of one type.
type Key[T bool | int64 | string | []string] struct{ Spec }

// Specs lists every setting.
var Specs []Spec

func define[T bool | int64 | string | []string](fallback T, spec Spec) Key[T] {
	spec.Default = fallback
	Specs = append(Specs, spec)
	return Key[T]{spec}
}

// The settings.
var (
	Port = define[int64](7431, Spec{Name: "port", Scope: OwnerOnly, Max: 65535,
		Doc: "The daemon's port on loopback. 0 picks a free one."})
	APITimeout = define[int64](30, Spec{Name: "api.timeout_seconds", Scope: OwnerOnly, Min: 1, Max: 3600,
		Doc: "How long the daemon waits for a caller that has stopped sending or reading."})
	ShareRequests = define[int64](600, Spec{Name: "share.requests_per_minute", Scope: OwnerOnly, Min: 1, Max: 1_000_000,
		Doc: "How many requests each person may make."})
	ShareFailures = define[int64](20, Spec{Name: "share.failures_per_minute", Scope: OwnerOnly, Min: 1, Max: 1_000_000,
		Doc: "How many bad tokens each address may send to the shared board."})
	Tray = define(true, Spec{Name: "tray", Scope: OwnerOnly,
		Doc: "Start the tray with the first agent."})
	Notifications = define(true, Spec{Name: "notifications", Scope: OwnerOnly,
		Doc: "Notify of each new attention item."})
	QuietKinds = define([]string{}, Spec{Name: "quiet.kinds", Scope: OwnerOnly, Tidy: tidyKinds,
		Doc: "The kinds of attention that never notify on the desktop."})
	QuietHours = define("", Spec{Name: "quiet.hours", Scope: OwnerOnly, Tidy: readBy(wire.ParseQuietHours),
		Doc: "When the desktop's notifications wait each day, such as 22:00-07:00. Empty is never."})
	QuietUntil = define("", Spec{Name: wire.PauseSetting, Scope: OwnerOnly, Tidy: readBy(wire.ParsePause),
		Doc: "When their pause ends: a time, or resumed. Empty is no pause."})
	StartAtLogin = define(false, Spec{Name: "start_at_login", Scope: OwnerOnly,
		Doc: "Start the daemon and the tray when you log in."})
	KeepAwake = define(false, Spec{Name: "keep_awake", Scope: OwnerOnly,
		Doc: "Keep the machine from sleeping while an agent or a card works."})
	Order = define([]string{}, Spec{Name: "order", Logins: true,
		Doc: "The logins to hand off to, best first, each LOGIN[/MODEL][@below:N|@walled-only]. Empty means every login that is not billed per token."})
	AutoHandoff = define(true, Spec{Name: "handoff.auto",
		Doc: "Hand off without being asked."})
	Threshold5h = define[int64](90, Spec{Name: "handoff.threshold_5h", Max: 100, CanBeOff: true,
		Doc: "Past this much of the 5h window, an agent with work left hands off at a clean boundary. 0 is off."})
	Threshold7d = define[int64](95, Spec{Name: "handoff.threshold_7d", Max: 100, CanBeOff: true,
		Doc: "The same for the 7d window."})
	WaitMinutes = define[int64](10, Spec{Name: "handoff.wait_minutes", Max: 24 * 60, CanBeOff: true,
		Doc: "A reset that is nearer than this is waited out."})
	MaxPerHour = define[int64](10, Spec{Name: "handoff.max_per_hour", Max: 60, Scope: Trusted,
		Doc: "The most automatic hand-offs that one agent makes in an hour."})
	MaySpend = define(false, Spec{Name: "handoff.may_spend", Scope: Trusted,
		Doc: "Let the default order use logins that are billed per token."})
	HandBack = define(false, Spec{Name: "handoff.back",
		Doc: "Return to the preferred login by itself once that has reset."})
	AskNotes = define(true, Spec{Name: "handoff.notes",
		Doc: "Ask the outgoing agent for its notes, as its turn ends."})
	FreshContext = define(false, Spec{Name: "handoff.fresh_context",
		Doc: "Past 80% of the context, move an agent with work left to a fresh conversation."})
	ProbeUsage = define(true, Spec{Name: "usage.probe", Scope: OwnerOnly,
		Doc: "Ask a working login's client for its windows every five minutes."})
	RetentionDays = define[int64](30, Spec{Name: "mailbox.retention_days", Max: 3650, Scope: OwnerOnly,
		Doc: "How long a message is kept once it is no longer held."})
	EscalationSeconds = define[int64](60, Spec{Name: "mailbox.escalation_seconds", Max: 86400, Scope: OwnerOnly,
		Doc: "How long a message is held, for a reason that you can remove, before you are told."})
	SendsPerMinute = define[int64](60, Spec{Name: "mailbox.sends_per_minute", Max: 1000000, Scope: OwnerOnly,
		Doc: "How many messages an agent may send in a minute."})
	RepliesPerHour = define[int64](30, Spec{Name: "mailbox.replies_per_hour", Max: 1000000, Scope: OwnerOnly,
		Doc: "How many times in an hour two agents may answer each other, before Belay takes it for a loop."})
	TeamMCP = define(true, Spec{Name: "team.mcp", Scope: Trusted,
		Doc: "Give each client the team's tools, as an MCP server."})
	FullText = define(true, Spec{Name: "history.full_text", Scope: OwnerOnly,
		Doc: "Index what was said in conversations, for search. Turning it off deletes that text from the index."})
	Archive = define(false, Spec{Name: "history.archive", Scope: OwnerOnly,
		Doc: "Keep a compressed copy of each conversation, so that it outlives its client's clean-up."})
	AutoWorktree = define(true, Spec{Name: "worktree.auto",
		Doc: "Give an agent a worktree when another is live in its checkout."})
	WorktreeSetup = define("", Spec{Name: "worktree.setup", Scope: Trusted,
		Doc: "A command that makes a new worktree ready, such as npm ci."})
	WorktreeSetupSeconds = define[int64](600, Spec{Name: "worktree.setup_seconds", Max: 86400, CanBeOff: true,
		Doc: "How long that command may take. 0 is no limit."})
	LandTest = define("", Spec{Name: "land.test", Scope: Trusted,
		Doc: "The command that must pass before work lands. Empty means the project's usual one, in a trusted repository."})
	LandTimeout = define[int64](600, Spec{Name: "land.timeout_seconds", Max: 86400,
		Doc: "How long that command may take."})
	LandTrunk = define("", Spec{Name: "land.trunk",
		Doc: "The branch to land on, for a checkout that Belay did not cut from one. Empty means to detect it."})
	LandPush = define(false, Spec{Name: "land.push", Scope: Trusted,
		Doc: "Push the trunk after each landing."})
	CardsAtOnce = define[int64](2, Spec{Name: "cards.max_concurrent", Max: 64, Scope: OwnerOnly,
		Doc: "How many cards run at once. 0 holds the queue."})
	CardReserve = define[int64](10, Spec{Name: "cards.reserve", Max: 99, CanBeOff: true, Scope: Trusted,
		Doc: "The percentage of each window that cards leave for your terminals."})
	CardBounces = define[int64](3, Spec{Name: "cards.max_bounces", Max: 20, Scope: Trusted,
		Doc: "How often a red test or a landing may send a card back before it fails."})
	CardLegSeconds = define[int64](5400, Spec{Name: "cards.leg_seconds", Max: 86400, Scope: Trusted,
		Doc: "How long one leg of a card may run."})
	CardIdleSeconds = define[int64](1800, Spec{Name: "cards.idle_seconds", Max: 86400, Scope: Trusted,
		Doc: "How long it may neither print nor change a file."})
	OpenArtifacts = define(true, Spec{Name: "cards.open_artifacts",
		Doc: "Open a card's plan or spec on the board without being asked."})
	PRRemotes = define([]string{}, Spec{Name: "cards.pr_remotes", Scope: OwnerOnly,
		Doc: "Where a card may push and open a pull request, each HOST/OWNER/NAME or HOST/OWNER/*."})
	Mirror = define("", Spec{Name: "cards.mirror", Scope: OwnerOnly,
		Doc: "Mirror cards to an outside board: workboard, or the path of a command table. Empty is off."})
	CuratorOrder = define([]string{}, Spec{Name: "memory.order", Logins: true, Scope: Trusted,
		Doc: "The logins that curate, best first. Empty means those of order."})
	CuratorSeconds = define[int64](1800, Spec{Name: "memory.run_seconds", Max: 86400, Scope: Trusted,
		Doc: "How long the curator's model may work on one answer."})
	CuratorCents = define[int64](500, Spec{Name: "memory.run_cents", Max: 100000, CanBeOff: true, Scope: Trusted,
		Doc: "The most that one run of the curator may cost, in US cents. 0 is no cap."})
	CuratorScheduled = define(true, Spec{Name: "memory.auto", Scope: Trusted,
		Doc: "Run the curator without being asked."})
	Recheck = define(true, Spec{Name: "memory.recheck", Scope: Trusted,
		Doc: "Have the curator check 4% of the entries against the trunk every hour."})
	CuratorModel = define("", Spec{Name: "clients.CLIENT.curator_model", Scope: Trusted,
		Doc: "The model that curates on this client. Empty means the client's default."})
	Reserve = define[int64](0, Spec{Name: "logins.LOGIN.reserve", Max: 99, CanBeOff: true,
		Doc: "The percentage of each window that automatic hand-offs leave for you."})
	ClientProgram = define("", Spec{Name: "clients.CLIENT.bin", Scope: Trusted,
		Doc: "The client's program, in place of the one on PATH."})
	LoginArgs = define([]string{}, Spec{Name: "logins.LOGIN.args", Scope: Trusted,
		Doc: "Arguments for every leg on this login."})
)

// In reads the setting.
func (k Key[T]) In(settings Settings) T { return k.Of("", settings) }

// Of reads the setting of one client or login.
func (k Key[T]) Of(subject string, settings Settings) T {
	value, set := settings.values[canonical(k.For(subject, subject))].(T)
	if !set {
		value, _ = k.Default.(T)
	}
	return value
}

// For is the setting's name for one client or login.
func (s Spec) For(client, login string) string {
	return strings.Replace(strings.Replace(s.Name, "LOGIN", login, 1), "CLIENT", client, 1)
}

// canonical is the one spelling of a setting's name, in which a default login is its bare client.
func canonical(name string) string {
	return strings.Replace(strings.ToLower(name), ":default.", ".", 1)
}

// Variable is the environment variable that sets a key: BELAY_HANDOFF_AUTO, BELAY_CLAUDE_BIN.
func Variable(name string) string {
	return "BELAY_" + strings.ToUpper(underscores.Replace(strings.TrimPrefix(name, "clients.")))
}

var underscores = strings.NewReplacer(".", "_", "-", "_")

// Names lists the settings, with each client in turn for CLIENT and LOGIN.
func (s Source) Names() (names []string) {
	for _, spec := range Specs {
		for _, client := range s.Clients {
			names = append(names, spec.For(client, client))
		}
	}
	return slices.Compact(names)
}

func (s Source) keyOf(name string) (Spec, error) {
	subject := ""
	if parts := strings.Split(name, "."); len(parts) == 3 {
		subject = parts[1]
	}
	known := make([]string, len(Specs))
	for i, spec := range Specs {
		known[i] = spec.Name
		if spec.Name == name && strings.ToLower(name) == name {
			return spec, nil
		} else if spec.For(subject, subject) == name {
			return spec, s.checkLogin(subject)
		}
	}
	return Spec{}, fault.New(fault.Usage, "there is no setting %q; the settings are %s", name, strings.Join(known, ", "))
}

// Get reads a setting by its name.
func (s Source) Get(settings Settings, name string) (any, error) {
	name = canonical(name)
	key, err := s.keyOf(name)
	if value, set := settings.values[name]; set {
		return value, nil
	}
	return key.Default, err
}

// Thresholds are the percentages past which an agent moves early, by a window's name. 0 is off.
func Thresholds(settings Settings) map[string]float64 {
	return map[string]float64{"5h": float64(Threshold5h.In(settings)), "7d": float64(Threshold7d.In(settings))}
}
