package clients

import (
	"belay/backend/client/custom"
	"belay/backend/home"
)

// Custom is a client that a spec describes.
type Custom = *custom.Client

// Specs is where the owner keeps custom clients.
func Specs(dir home.Dir) custom.Folder {
	folder := custom.Folder{Dir: dir.File("clients")}
	for _, each := range All() {
		folder.Reserved = append(folder.Reserved, each.Name())
	}
	return folder
}
