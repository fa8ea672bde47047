package stores

import "context"

// Located is where a conversation's transcript is. For one that only the archive has, Home is a folder of Belay's.
type Located struct {
	// ID is "client:id".
	ID   string
	Home Home
	// Path and Whole are as in client.Stored.
	Path  string
	Whole bool
	// Dir is the folder that the conversation ran in.
	Dir string
}

// Locator finds a conversation by its id, or by a unique start of it. No path ever comes from a request.
type Locator func(ctx context.Context, id string) (Located, error)
