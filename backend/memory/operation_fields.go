package memory

import (
	"maps"
	"slices"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/team"
)

// fieldsOf says which of its fields an operation has set.
func fieldsOf(op wire.MemoryOperation) map[string]bool {
	return map[string]bool{
		"entry": op.Entry != 0, "fragment": op.Fragment != 0, "kind": op.Kind != "", "title": op.Title != "", "text": op.Text != "",
		"keywords": len(op.Keywords) > 0, "sources": len(op.Sources) > 0, "evidence": op.Evidence != "", "binding": wire.Or(op.Binding, false),
		"resolves": op.Resolves != "", "reason": op.Reason != "", "into": op.Into != 0, "erase": op.Erase, "dispute": op.Dispute != 0, "unlanded": op.Unlanded,
	}
}

// operation checks an operation's fields, and tidies its texts.
func (t *texts) operation(op *wire.MemoryOperation) {
	op.Op = strings.ToLower(strings.TrimSpace(op.Op))
	form, known := operations[op.Op]
	if !known {
		t.fail(team.Invalid("op must be add, update, verify, archive or refuse"))
		return
	}
	given, needs, takes := fieldsOf(*op), strings.Fields(form.needs), strings.Fields(form.needs+" "+form.takes)
	for _, field := range slices.Sorted(maps.Keys(given)) {
		if given[field] && !slices.Contains(takes, field) {
			t.fail(team.Invalid("%s takes no %s; it takes %s", op.Op, field, strings.Join(takes, ", ")))
		} else if !given[field] && slices.Contains(needs, field) {
			t.fail(team.Invalid("%s needs %s", op.Op, field))
		}
	}
	if len(op.Sources) > maxSources || len(op.Keywords) > maxKeywords {
		t.fail(team.Invalid("an entry has at most %d sources and %d keywords", maxSources, maxKeywords))
		return
	}
	tidy := func(field *string, with func(string) string) {
		if *field != "" {
			*field = with(*field)
		}
	}
	tidy(&op.Kind, t.kind)
	tidy(&op.Title, t.title)
	tidy(&op.Evidence, t.evidence)
	tidy(&op.Resolves, t.evidence)
	tidy(&op.Reason, func(reason string) string { return t.required("the reason", reason, maxReason) })
	tidy(&op.Text, t.entryText)
	if op.Keywords != nil {
		keywords := each(op.Keywords, func(keyword string) string { return t.optional("a keyword", oneLine(keyword), maxKeyword) })
		op.Keywords = union([]string{}, slices.DeleteFunc(keywords, func(keyword string) bool { return keyword == "" })...)
	}
}

// entryText leaves the length to be judged once the entry's kind is known. A text too long for any kind is not scanned.
func (t *texts) entryText(text string) string {
	if text = tidied(text); checkLength("", text, textLimit(wire.Procedure)) != nil {
		return text
	}
	return t.required("the text", text, textLimit(wire.Procedure))
}
