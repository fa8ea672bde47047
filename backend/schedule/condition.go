package schedule

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
)

const (
	conditionTime = time.Second
	// maxCondition bounds compiling, whose cost grows with the square of a chain of operators.
	maxCondition = 8 << 10
)

// A regular expression cannot be interrupted, and one that backtracks would hold a core for good. It must outlast
// conditionTime, since its time-out reads as no match.
var limitPatterns = sync.OnceFunc(func() { regexp2.DefaultMatchTimeout = 2 * conditionTime })

func compile(expression string) (*goja.Program, error) {
	limitPatterns()
	tree, err := goja.Parse("condition", expression, parser.WithDisableSourceMaps) // A source map would be read from disk.
	if err != nil {
		return nil, err
	}
	return goja.CompileAST(tree, false)
}

// holds evaluates a condition, which sees nothing but the two variables.
func holds(condition *goja.Program, output string, exitCode int) (bool, error) {
	runtime := goja.New()
	runtime.SetMaxCallStackSize(500)
	if err := errors.Join(runtime.Set("output", output), runtime.Set("exitCode", exitCode)); err != nil {
		return false, err
	}
	type result struct {
		truthy bool
		err    error
	}
	finished := make(chan result, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				finished <- result{err: fmt.Errorf("the condition failed: %v", cause)}
			}
		}()
		value, err := runtime.RunProgram(condition)
		if err != nil {
			err = fmt.Errorf("the condition failed: %s", err.Error()) // Wording the error can run JavaScript too.
		}
		finished <- result{err == nil && value.ToBoolean(), err}
	}()
	select {
	case r := <-finished:
		return r.truthy, r.err
	case <-time.After(conditionTime):
		runtime.Interrupt(nil)
		return false, fmt.Errorf("the condition ran for over %s", conditionTime)
	}
}
