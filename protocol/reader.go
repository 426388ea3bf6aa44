package protocol

const (
	// ReaderWorkflow reads the items of a workspace that have no running workflow. Its input is the workspace.
	ReaderWorkflow = "allot.Reader"
	// Read is its update, which takes an [engine.Ref] and answers with the item. It may fail with the type [AskAgain].
	Read = "read"
	// ReadActivity is local, and takes a [Step] without messages to a [Seen].
	ReadActivity = "allot.Read"
)

// ReaderID returns the id of a workspace's reader.
func ReaderID(workspace string) string { return fit(prefix(workspace) + "reader") }
