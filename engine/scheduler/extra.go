package scheduler

// Extra is the part of an item's state that most items never need. Its JSON is a stored format, in
// which the keys of its parts lie side by side. Each part is cleared as a whole, when what it describes ends.
type Extra struct {
	// Holders lists, on a ticket, who has held each of its stages, the latest last.
	Holders map[string][]string `json:"holders,omitzero"`
	Failed  []string            `json:"failed,omitzero"` // agents that do not get it again

	Offered    string  `json:"offered,omitzero"`
	OfferUntil Instant `json:"offer_until,omitzero"`

	waitState
	holdClocks
	lastHolder
}

// waitState is cleared when the item stops waiting.
type waitState struct {
	Alarm    string   `json:"alarm,omitzero"` // how an agent failed, until that is mailed
	Told     []string `json:"told,omitzero"`  // who has been notified
	Mails    []Mail   `json:"mails,omitzero"`
	Asked    []string `json:"asked,omitzero"` // who let its offer pass
	AskAgain Instant  `json:"ask_again,omitzero"`
}

// holdClocks are cleared when the holder changes or the item closes.
type holdClocks struct {
	Call        int64   `json:"call,omitzero"` // the agent's open call
	CallUntil   Instant `json:"call_until,omitzero"`
	Unavailable Instant `json:"unavailable,omitzero"` // when its holder became unavailable
}

// lastHolder is cleared when the holder changes. A close keeps it, in case the ticket is reopened.
type lastHolder struct {
	TakenFrom      string  `json:"taken_from,omitzero"`
	TakenFromUntil Instant `json:"taken_from_until,omitzero"`
	TouchedAt      Instant `json:"touched_at,omitzero"`
}

var noExtra Extra

// peek returns the item's Extra for reading.
func (s *State) peek() *Extra {
	if s.Extra == nil {
		return &noExtra
	}
	return s.Extra
}

// extra returns the item's Extra for writing.
func (s *State) extra() *Extra {
	if s.Extra == nil {
		s.Extra = &Extra{}
	}
	return s.Extra
}

func (s *State) stopWaiting() {
	if s.WaitingSince, s.Reason = 0, ""; s.Extra != nil {
		s.Extra.waitState = waitState{}
	}
}

// endHold clears what belonged to the present hold. A close keeps what a reopened ticket needs.
func (s *State) endHold(closing bool) {
	if s.Extra == nil {
		return
	}
	if s.Extra.holdClocks = (holdClocks{}); !closing {
		s.Extra.lastHolder = lastHolder{}
	}
}
