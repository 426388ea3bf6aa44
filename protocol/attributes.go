package protocol

// The search attributes of tickets' and stages' workflows, where an operator has turned them on. Each is a Keyword,
// and is unset where it does not apply.
const (
	WorkspaceAttribute = "AllotWorkspace"
	TypeAttribute      = "AllotType"
	StageAttribute     = "AllotStage"
	// HolderAttribute is the person or the agent.
	HolderAttribute = "AllotHolder"
	// ReasonAttribute is why there is no holder.
	ReasonAttribute = "AllotReason"
)

// SearchAttributes lists them all.
var SearchAttributes = []string{WorkspaceAttribute, TypeAttribute, StageAttribute, HolderAttribute, ReasonAttribute}
