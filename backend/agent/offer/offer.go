// Package offer hands text to a model through its client's next hook, with no keyboard and no daemon on the path.
//
// An offer is a file in the leg's folder. The hook takes it by renaming it and the daemon withdraws it by deleting it,
// so exactly one of them succeeds.
package offer

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"belay/backend/client"
	"belay/backend/client/clients"
	"belay/backend/files"
)

// receiptField is added to the hook's payload, so that the journal tells of the hook and the taking as one.
const receiptField = "belay_offer"

// Folder holds one leg's offers.
type Folder string

// Offer is text for the model, at any of some moments.
type Offer struct {
	Client  string          `json:"client"`
	Moments []client.Moment `json:"moments"`
	Text    string          `json:"text"`
}

func (f Folder) file(id string, state State) string {
	return filepath.Join(string(f), id+string(state))
}

// State is what has become of an offer.
type State string

// The states, each but the first the ending of its file's name.
const (
	Absent  State = ""
	Waiting State = ".offer"
	Taken   State = ".taken"
)

// State also says since when. An offer only moves from waiting to taken, so looking in that order misses none.
func (f Folder) State(id string) (State, time.Time) {
	for _, state := range []State{Waiting, Taken} {
		if info, err := os.Stat(f.file(id, state)); err == nil {
			return state, info.ModTime()
		}
	}
	return Absent, time.Time{}
}

// Make offers something once: an id that is waiting or was taken is left as it is.
func (f Folder) Make(id string, offer Offer) error {
	if state, _ := f.State(id); state != Absent {
		return nil
	}
	encoded, err := json.Marshal(offer)
	if err != nil {
		return err
	}
	return files.Replace(f.file(id, Waiting), encoded)
}

// Withdraw makes sure that an offer is no longer waiting. Ask State afterwards whether that was in time.
func (f Folder) Withdraw(id string) error {
	if err := os.Remove(f.file(id, Waiting)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Take is the hook's side. It returns what to print, if anything, and the payload to report.
func (f Folder) Take(payload []byte) (answer, report []byte) {
	entries, _ := os.ReadDir(string(f)) // Most legs never get an offer.
	for _, entry := range entries {
		id, isWaiting := strings.CutSuffix(entry.Name(), string(Waiting))
		if !isWaiting {
			continue
		}
		var offer Offer
		if encoded, err := os.ReadFile(f.file(id, Waiting)); err != nil || json.Unmarshal(encoded, &offer) != nil {
			continue
		}
		named, _ := clients.Named(offer.Client)
		answerer, answers := named.(client.HookAnswerer)
		if !answers {
			continue
		}
		moment := answerer.HookMoment(payload)
		report, err := sjson.SetBytes(payload, receiptField, Receipt{ID: id, Moment: moment})
		if err == nil && slices.Contains(offer.Moments, moment) && os.Rename(f.file(id, Waiting), f.file(id, Taken)) == nil {
			_ = os.Truncate(f.file(id, Taken), 0) // Only the fact is kept, not the text.
			return answerer.HookAnswer(payload, offer.Text), report
		}
	}
	return nil, payload
}

// Receipt says which offer a hook took, and when in its turn.
type Receipt struct {
	ID     string        `json:"id"`
	Moment client.Moment `json:"moment"`
}

// ReceiptIn reads the receipt in a reported payload. It is zero if the hook took nothing.
func ReceiptIn(payload []byte) Receipt {
	receipt := gjson.GetBytes(payload, receiptField)
	return Receipt{ID: receipt.Get("id").Str, Moment: client.Moment(receipt.Get("moment").Str)}
}
