package team

import (
	"bytes"
	"context"
	"encoding/json"
	"reflect"

	"belay/backend/event"
	"belay/backend/fault"
)

// Operation is one thing that a member may ask, and one MCP tool.
type Operation struct {
	// Description costs every agent context, so it is one short sentence.
	Name, Description string
	// Input is a struct with json tags, and jsonschema tags where a name is not enough. Optional fields are omitempty.
	Input reflect.Type
	Right Right

	call func(ctx context.Context, caller Member, arguments []byte) (any, error)
}

// Right is what an operation needs of its caller.
type Right int

// The rights. Writes and Coordinates are fenced: only a member's current runtime may use them.
const (
	Reads Right = iota
	Writes
	Coordinates
)

// NewOperation is for a package that adds operations to the broker.
func NewOperation[In, Out any](name string, right Right, description string, handle func(context.Context, In) (Out, error)) Operation {
	return operation(name, right, description, func(ctx context.Context, _ Member, in In) (Out, error) { return handle(ctx, in) })
}

func operation[In, Out any](name string, right Right, description string, handle func(context.Context, Member, In) (Out, error)) Operation {
	return Operation{name, description, reflect.TypeFor[In](), right, func(ctx context.Context, caller Member, arguments []byte) (any, error) {
		var in In
		decoder := json.NewDecoder(bytes.NewReader(arguments))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&in); err != nil && len(bytes.TrimSpace(arguments)) > 0 {
			return nil, Invalid("%v", err)
		}
		return handle(ctx, caller, in)
	}}
}

// Refuse is an error that starts with a code which a model can match.
func Refuse(kind fault.Kind, code, format string, args ...any) error {
	return fault.NewPublic(kind, code+": "+format, args...)
}

// Invalid refuses an operation's arguments.
func Invalid(format string, args ...any) error {
	return Refuse(fault.Usage, "invalid_arguments", format, args...)
}

// Call runs an operation for the member that ctx is authenticated as. No argument can name another sender.
func (s *Service) Call(ctx context.Context, name string, arguments []byte) (any, error) {
	if event.ActingAgent(ctx) == "" {
		return nil, Refuse(fault.Refused, "forbidden", "only an agent may call a tool; `belay team add` admits one from outside")
	}
	caller, err := MemberNamed(ctx, s.agents.DB, event.ActingAgent(ctx))
	if err != nil {
		return nil, err
	} else if !caller.Enabled {
		return nil, Refuse(fault.Refused, "agent_disabled", "the owner has disabled %s", caller.Name)
	}
	for _, each := range s.Operations() {
		if each.Name != name {
			continue
		} else if each.Right == Coordinates && !caller.Coordinator {
			return nil, Refuse(fault.Refused, "forbidden", "only a coordinator may call %s; the owner gives that right", name)
		}
		if each.Right != Reads {
			if err := s.fence(ctx, caller); err != nil {
				return nil, err
			}
		}
		return each.call(ctx, caller, arguments)
	}
	return nil, ErrUnknownOperation(name)
}

// ErrUnknownOperation refuses a name that is no operation's.
func ErrUnknownOperation(name string) error {
	return Refuse(fault.NotFound, "unknown_operation", "there is no operation %.60q; list_operations names them", name)
}
