package transfer

import (
	"cmp"
	"errors"
	"fmt"
)

// Method is a way to use a source.
type Method string

// The methods. All but AdaptiveBandit are those that Machado's thesis compares.
const (
	QLearning       Method = "q-learning"
	ValueTransfer   Method = "value"
	PolicyReuse     Method = "pi-reuse"
	AdaptiveOffline Method = "offline"
	AdaptiveOnline  Method = "online"
	AdaptiveBandit  Method = "bandit"
)

// Use sets the learner's Schedule and Start for a method. Value transfer needs the source's values,
// and pi-reuse its own settings.
func (l *Learner) Use(method Method, source *Values, reuse Fixed) error {
	l.Schedule, l.Start = Fixed{}, nil
	switch method {
	case QLearning:
	case ValueTransfer:
		if l.Start = source; source == nil {
			return errors.New("value transfer copies the source's values, and this source has none")
		}
	case PolicyReuse:
		l.Schedule = reuse
		return cmp.Or(within("pi-reuse's start", reuse.Rate, 1), within("pi-reuse's decay", 1-reuse.Fade, 1))
	case AdaptiveOffline:
		l.Schedule = &Offline{}
	case AdaptiveOnline:
		l.Schedule = NewOnline()
	case AdaptiveBandit:
		l.Schedule = NewBandit(l.Seed)
	default:
		return fmt.Errorf("unknown method %q", method)
	}
	return nil
}
