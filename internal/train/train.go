package train

import (
	"errors"

	"github.com/mashgym/mashgym/protocol"
)

// Run learns a policy on a batch of NumEnvs environments.
func Run(protocol.Batch, Config) (*Result, error) { return nil, errors.ErrUnsupported }
