package npm

import (
	"errors"
	"slices"

	"ccassay/internal/cache"
	"ccassay/internal/npm/npmrc"
)

// The areas of the cache that this package fills. A release is named VERSION@PLATFORM, and a list of versions by its platform.
const (
	ReleasesArea = "releases"
	CatalogsArea = "versions"
)

var errNoRegistry = errors.New("no npm registry is known: pass --registry URL, or set npm_config_registry. " +
	"'npm config get registry' prints the address on a machine that has npm, and the public one is the default of 'registry' in npm's manual, under 'config'")

// registry is the one registry of a run.
type registry struct {
	settings *npmrc.Settings
	// key names its part of the cache.
	key string
}

func (s *Store) findRegistry() (registry, error) {
	settings, err := npmrc.Load(s.Settings)
	if err != nil {
		return registry{}, err
	}
	found := registry{settings: settings}
	if settings.Registry != nil {
		found.key = settings.Fingerprint()[:cache.KeyLength]
	}
	if settings.ChosenBy != "" {
		s.Note("using the registry at " + settings.Registry.Host + ", which " + settings.ChosenBy + " names")
	}
	if settings.IsDefault && (s.Offline || settings.Registry == nil) {
		found.key, err = s.unconfiguredKey(found.key)
	}
	return found, err
}

// unconfiguredKey lets a cache be carried to a machine that has no settings and no network. There may be no default.
func (s *Store) unconfiguredKey(ofDefault string) (string, error) {
	cached := s.cachedRegistries()
	switch {
	case cached == nil && ofDefault == "":
		return "", errNoRegistry
	case cached == nil || slices.Contains(cached, ofDefault):
		return ofDefault, nil
	case len(cached) > 1:
		return "", errors.New("the cache holds the releases of several registries, and none is configured: pass --registry URL")
	case ofDefault != "":
		s.Note("offline: no registry is configured, so using the one whose releases are cached")
	}
	return cached[0], nil
}

func (s *Store) cachedRegistries() []string {
	if keys := s.Cache.Area(ReleasesArea).Registries(); keys != nil {
		return keys
	}
	catalogs := s.Cache.Area(CatalogsArea)
	catalogs.Lasting = true
	return catalogs.Registries()
}

// Area returns an area of the cache whose entries hold only for this run's registry,
// such as those that are named by a version. It asks no network.
func (s *Store) Area(name string) (cache.Area, error) {
	found, err := s.registry()
	if err != nil {
		return cache.Area{}, err
	}
	area := s.Cache.Area(name)
	area.Registry = found.key
	return area, nil
}

func (s *Store) connect() (*client, error) {
	found, err := s.registry()
	if err != nil {
		return nil, err
	}
	if found.settings.Registry == nil {
		return nil, errNoRegistry
	}
	for _, explanation := range found.settings.Ignored {
		s.Note(explanation)
	}
	return newClient(found.settings)
}
