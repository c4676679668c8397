package old

import "ccassay/internal/js/jsnav"

func eventsKind() Kind {
	return Kind{
		Name:   KindEvents,
		About:  "telemetry events",
		anchor: isRemoteName,
		spot:   spotRemoteName,
		caveat: remoteCaveat,
		read: func(in *Inventory, _ []jsnav.Node, found *tally) error {
			return in.addRemoteNames(logsEvent, found, func(*tallied, jsnav.Call) {})
		},
	}
}
