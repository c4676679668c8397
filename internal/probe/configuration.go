package probe

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"ccassay/finders/recording"
	"ccassay/finders/scenario"
)

// dummySecret takes the place of every key and token, before a release or a recording can see it.
const dummySecret = "stand-in"

// Configuration is what the user changes about every run. The zero value changes nothing.
type Configuration struct {
	recording.Configuration
	// settings is the user's settings file as the release gets it, and chosen the pinned variables that it decides.
	settings []byte
	chosen   []string
}

// SetVariable takes NAME=VALUE.
func (c *Configuration) SetVariable(assignment string) error {
	name, value, hasValue := strings.Cut(assignment, "=")
	switch {
	case !hasValue || !scenario.IsVariableName(name):
		// What was given is not repeated, since it may be a key.
		return errors.New("--env takes NAME=VALUE, with a name of letters, digits and _")
	case scenario.IsReserved(name):
		return fmt.Errorf("--env cannot set %s: the probe decides where requests go, who is logged in and where files are kept", name)
	}
	if isProvider, err := c.takeProvider(name, value); isProvider {
		return err
	}
	if c.Env == nil {
		c.Env = map[string]string{}
	}
	c.Env[name] = withoutSecrets(name, value)
	return nil
}

// takeProvider turns a variable that chooses a provider into that choice, which also points the provider at the stand-in.
func (c *Configuration) takeProvider(name, value string) (isProvider bool, err error) {
	at := slices.IndexFunc(scenario.Providers(), func(p scenario.Provider) bool { return p.Variable() == name })
	if at < 0 || !slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value))) {
		return at >= 0, nil
	}
	provider := string(scenario.Providers()[at])
	if cmp.Or(c.Provider, provider) != provider {
		return true, fmt.Errorf("%s chooses %s, but the provider is %s already", name, provider, c.Provider)
	}
	c.Provider = provider
	return true, nil
}

// withoutSecrets keeps of a variable's value all that is not a credential.
func withoutSecrets(name, value string) string {
	words := strings.Split(strings.ToUpper(name), "_")
	namesSecret := slices.ContainsFunc(words, func(word string) bool {
		return slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "CREDENTIALS", "AUTH", "COOKIE"},
			func(secret string) bool { return strings.HasSuffix(word, secret) }) || word == "PAT" || word == "PASS"
	})
	// A switch or an amount, as in CLAUDE_CODE_API_KEY_HELPER_TTL_MS, is no secret.
	const longestAmount = 8
	isPlain := value == "true" || value == "false" || len(value) <= longestAmount && strings.Trim(value, "0123456789") == ""
	last := words[len(words)-1]
	address, err := url.Parse(value)
	switch {
	case last == "HEADERS":
		return withoutHeaderValues(value)
	case namesSecret && (!isPlain || strings.HasPrefix(last, "PASS")), strings.HasPrefix(value, "sk-"), err == nil && address.User != nil:
		return dummySecret
	}
	return value
}

// withoutHeaderValues keeps the names in lines of "Name: value", and the values of the API's own headers.
func withoutHeaderValues(headers string) string {
	var lines []string
	for line := range strings.Lines(headers) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		switch lower := strings.ToLower(name); {
		case name == "":
		case value == "" || !scenario.IsVariableName(strings.ReplaceAll(name, "-", "_")):
			lines = append(lines, dummySecret)
		case lower == "anthropic-beta" || lower == "anthropic-version":
			lines = append(lines, name+":"+value)
		default:
			lines = append(lines, name+": "+dummySecret)
		}
	}
	return strings.Join(lines, "\n")
}

// SetSettings takes the content of a settings.json. It returns the names of what it leaves out: whatever would lead away from the stand-in.
func (c *Configuration) SetSettings(file []byte) (leftOut []string, err error) {
	var settings map[string]json.RawMessage
	if err := json.Unmarshal(file, &settings); err != nil || settings == nil {
		return nil, fmt.Errorf("it is not a JSON object: %w", cmp.Or(err, errors.New("it is null")))
	}
	// These name commands that fetch credentials, or a login to insist on.
	for _, key := range []string{"apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "otelHeadersHelper", "proxyAuthHelper", "forceLoginMethod", "forceLoginOrgUUID"} {
		if settings[key] != nil {
			leftOut = append(leftOut, key)
			delete(settings, key)
		}
	}
	if settings["model"] != nil {
		c.chosen = append(c.chosen, modelVariable)
	}
	if settings["env"] != nil {
		var reserved []string
		settings["env"], reserved, err = c.cleanVariables(settings["env"])
		leftOut = append(leftOut, reserved...)
	}
	if err != nil {
		return nil, err
	}
	c.settings, err = json.Marshal(settings)
	const hashLength = 8
	hash := sha256.Sum256(c.settings)
	c.Settings = hex.EncodeToString(hash[:hashLength])
	return leftOut, err
}

// cleanVariables treats the env of a settings file as --env is treated, and lets the flags outrank it.
func (c *Configuration) cleanVariables(encoded json.RawMessage) (cleaned json.RawMessage, reserved []string, err error) {
	var given map[string]json.RawMessage
	if err := json.Unmarshal(encoded, &given); err != nil {
		return nil, nil, fmt.Errorf("its env is not an object: %w", err)
	}
	kept := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		value := gjson.ParseBytes(given[name]).String()
		isProvider, err := c.takeProvider(name, value)
		_, isOutranked := c.Env[name]
		switch {
		case err != nil:
			return nil, nil, err
		case scenario.IsReserved(name):
			reserved = append(reserved, name)
		case !isProvider && !isOutranked && (name != modelVariable || c.Model == ""):
			kept[name], c.chosen = withoutSecrets(name, value), append(c.chosen, name)
		}
	}
	cleaned, err = json.Marshal(kept)
	return cleaned, reserved, err
}
