package npmrc

import (
	"cmp"
	"fmt"
	"net"
	"slices"
	"strings"
)

// routeKeys decide who can read a request, and answer it in the registry's name.
var routeKeys = []string{"proxy", "https-proxy", "noproxy", "ca", "cafile", "strict-ssl", "cert", "key"}

// admitProject adds what is safe of the project's file, which comes with whatever folder the user stands in.
//
//   - It can choose the registry, and ChosenBy then says so.
//   - For a registry of its own choice it cannot read the environment: //its.host/:_authToken=${ANY_SECRET}.
//   - It can set the proxy and certificates only for such a registry, and only if the user has no
//     credentials for that host. What is downloaded that way is cached apart.
//   - It cannot say where the other files are.
func (s *Settings) admitProject(in Inputs, file string) error {
	text, err := readText(file)
	if err != nil || text == "" {
		return err
	}
	assignments := parse(text)
	if err := s.followChoice(in, file, assignments); err != nil || s.Registry == nil {
		return err
	}
	isForeign := s.ChosenBy != ""
	mayRoute := isForeign && !s.layers.hasCredentialsFor(s.Registry.Host)
	if isForeign && !mayRoute && s.Registry.Scheme == "http" && !isLoopback(s.Registry.Hostname()) {
		return fmt.Errorf("%s would send your credentials for %s over plain http; if that is meant, name the registry with --registry URL", file, s.Registry.Host)
	}
	var admitted []assignment
	for _, each := range assignments {
		key := strings.TrimSuffix(canonicalKey(each.key), listSuffix)
		isRoute := slices.Contains(routeKeys, key)
		switch {
		case !isRoute && !isCredential(key):
		case isRoute && !mayRoute:
			s.ignore(file, key, "a project cannot reroute your own registry; set it in your own .npmrc")
		case isForeign && hasVariable(each.key+each.value):
			s.ignore(file, "a variable", "a project cannot send one to a registry of its choice; to allow it, name the registry with --registry URL")
		case isRoute:
			s.routedBy = file
			fallthrough
		default:
			admitted = append(admitted, each)
		}
	}
	s.layers = s.layers.withProject(newLayer(file, admitted, s.env))
	return nil
}

// followChoice takes the project's registry, if it names one that wins.
func (s *Settings) followChoice(in Inputs, file string, assignments []assignment) error {
	address, source := in.registry(s.layers.withProject(newLayer(file, assignments, s.env)))
	if source != file || address == "" {
		return nil
	}
	registry, user, err := parseRegistry(address, source)
	if err != nil {
		return err
	}
	if s.Registry != nil && *registry == *s.Registry {
		s.IsDefault, s.user = false, cmp.Or(user, s.user)
		return nil
	}
	asWritten, _ := in.registry(s.layers.withProject(newLayer(file, assignments, nil)))
	if asWritten != address {
		return fmt.Errorf("%s puts a variable into the registry's address, which could send a secret there; if that is meant, name the registry with --registry URL", file)
	}
	s.Registry, s.user, s.IsDefault, s.ChosenBy = registry, user, false, file
	return nil
}

// withProject ranks the project's layer just below the variables.
func (ls layers) withProject(project layer) layers {
	return slices.Insert(slices.Clone(ls), 1, project)
}

func (s *Settings) ignore(file, what, why string) {
	explanation := fmt.Sprintf("ignoring %s in %s: %s", what, file, why)
	if !slices.Contains(s.Ignored, explanation) {
		s.Ignored = append(s.Ignored, explanation)
	}
}

func (ls layers) hasCredentialsFor(host string) bool {
	for _, l := range ls {
		for key := range l.values {
			if strings.HasPrefix(key, "//"+host+"/") || strings.HasPrefix(key, "//"+host+":") {
				return true
			}
		}
	}
	return false
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }
