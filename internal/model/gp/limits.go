package gp

// The limits of the service. Each is checked before the memory that it guards is taken.
const (
	MaxBodyBytes    = 256 << 20
	MaxRows         = 2_000_000
	MaxInputs       = 256
	MaxCells        = 50_000_000
	MaxLevels       = 10_000
	MaxExactRows    = 20_000
	MaxInducing     = 4_000
	MaxNeighbors    = 1_000
	MaxLeftOutRows  = 5_000 // that an approximation's diagnostics predict
	MaxJointRows    = 5_000 // of a covariance or a joint sample
	MaxReplyNumbers = 25_000_000
	MaxTerms        = 32
	MaxBracketDepth = 16
	MaxParameters   = 1_000 // learned, in one kernel
	MaxCompared     = 16
)
