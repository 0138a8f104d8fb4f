package envs

// Worlds lists the 3D environments.
func Worlds(Config) []Spec { return nil }
