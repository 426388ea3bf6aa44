package validate

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/allot/allot/engine"
	"github.com/allot/allot/engine/prompt"
)

func checkAgent(a, _ engine.Agent) (_ engine.Agent, err error) {
	if a.Kind, err = OneOf("kind", "kind", a.Kind, engine.AgentKinds); err != nil {
		return a, err
	}
	needed := map[engine.AgentKind][]string{
		engine.AgentWebhook: {"url"}, engine.AgentOpenAI: {"url", "model", "prompt"}, engine.AgentTemporal: {"workflow", "task_queue"},
	}[a.Kind]
	for _, setting := range []struct{ key, value string }{
		{"url", a.URL}, {"model", a.Model}, {"prompt", a.Prompt}, {"workflow", a.Workflow}, {"task_queue", a.TaskQueue},
	} {
		switch needs, has := slices.Contains(needed, setting.key), strings.TrimSpace(setting.value) != ""; {
		case needs && !has:
			return a, invalid(setting.key, "an agent of kind %s needs it", a.Kind)
		case has && !needs:
			return a, invalid(setting.key, "does not go with kind %s", a.Kind)
		}
		err = cmp.Or(err, engine.CheckText(setting.key, setting.value))
	}
	if a.Kind != engine.AgentTemporal {
		err = cmp.Or(err, checkURL(a.URL), checkSecretName("secret_env", a.SecretEnv))
	} else if a.SecretEnv != "" {
		return a, invalid("secret_env", "does not go with kind %s", a.Kind)
	}
	if promptErr := prompt.Check(a.Prompt); promptErr != nil {
		return a, invalid("prompt", "is not a valid template: %v", promptErr)
	}
	return a, cmp.Or(err, checkCap(a.MaxActive), checkDurations(agentDurations(&a)))
}

func checkWebhook(w, _ engine.Webhook) (_ engine.Webhook, err error) {
	if w.Format != "" {
		if w.Format, err = OneOf("format", "format", w.Format, engine.WebhookFormats); err != nil {
			return w, err
		}
	}
	switch {
	case w.URL == "" && w.URLEnv == "":
		return w, invalid("url", "a webhook needs it, or url_env to name a secret that holds the address")
	case w.URL != "" && w.URLEnv != "":
		return w, invalid("url_env", "does not go with url; keep one of the two")
	case w.Format != "" && w.SecretEnv != "":
		return w, invalid("secret_env", "does not go with format %s, which checks no signature; url_env keeps the address secret", w.Format)
	case w.URLEnv != "" && w.URLEnv == w.SecretEnv:
		return w, invalid("secret_env", "must name another variable than url_env, which holds the address")
	case w.URL != "":
		err = checkURL(w.URL)
	}
	if err = cmp.Or(err, checkSecretName("url_env", w.URLEnv), checkSecretName("secret_env", w.SecretEnv)); err == nil {
		w.Kinds, err = resolveAll("kinds", w.Kinds, among("kind of event", engine.EventKinds))
	}
	return w, err
}

func checkURL(address string) error {
	parsed, err := url.Parse(address)
	switch {
	case err == nil && parsed.User != nil:
		return invalid("url", "must not hold a user name or password; name a secret with secret_env")
	case err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
		return invalid("url", "must be an address that begins with http:// or https://")
	}
	return engine.CheckText("url", address)
}

var secretName = regexp.MustCompile(`^` + engine.SecretPrefix + `\w{1,100}$`)

func checkSecretName(field, name string) error {
	if name != "" && !secretName.MatchString(name) {
		// The value is not quoted, since it may be the secret itself.
		return invalid(field, "must be the name of a variable that begins with %s", engine.SecretPrefix)
	}
	return nil
}

func checkCap(limit *int) error {
	if limit != nil && *limit < 1 {
		return invalid("max_active", "must be above 0")
	}
	return nil
}
