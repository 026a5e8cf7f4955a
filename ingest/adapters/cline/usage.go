package cline

import (
	"time"

	"github.com/valyala/fastjson"

	"observer/ingest"
	"observer/ingest/event"
)

// A model is a model's name, with that of the provider that served it.
type model struct{ name, provider string }

// A usage is the counts of a request in a task folder, as they are logged.
type usage struct {
	event.Tokens
	usd       float64
	protocol  string
	isMissing bool
}

func readUsage(info *fastjson.Value) usage {
	return usage{
		Tokens: event.Tokens{
			Input:        ingest.Count(info, "tokensIn"),
			CacheRead:    ingest.Count(info, "cacheReads"),
			CacheWrite5m: ingest.Count(info, "cacheWrites"),
			Output:       ingest.Count(info, "tokensOut"),
		},
		usd:       info.GetFloat64("cost"),
		protocol:  ingest.String(info, "apiProtocol"),
		isMissing: info.GetBool("usageMissing"),
	}
}

// A convention returns a request's tokens in disjoint buckets. Whether the logged
// input includes the cache depends on the tool, its age and the provider.
type convention func(*request) event.Tokens

func clineTokens(r *request) event.Tokens {
	tokens := r.Tokens
	switch r.model.provider {
	case "openai": // any OpenAI-compatible server; OpenAI itself is openai-native
		return withoutCache(tokens)
	case "deepseek": // whose cache misses are logged as writes
		tokens.Input, tokens.CacheWrite5m = tokens.Input+tokens.CacheWrite5m, 0
	}
	return tokens
}

// rooGrossSince is when Roo Code 3.29.5 began to add the cache to the input of
// Anthropic's protocol, as it already was for OpenAI's.
var rooGrossSince = time.Date(2025, 10, 31, 0, 0, 0, 0, time.UTC)

func rooTokens(r *request) event.Tokens {
	isAnthropic := r.protocol == "anthropic" || r.protocol == "" && r.CacheWrite5m > 0
	if isAnthropic && r.at.Before(rooGrossSince) {
		return r.Tokens
	}
	return withoutCache(r.Tokens)
}

// withoutCache takes the cache out of an input, unless that is too small to include it.
func withoutCache(tokens event.Tokens) event.Tokens {
	if cache := tokens.CacheRead + tokens.CacheWrite5m; tokens.Input >= cache {
		tokens.Input -= cache
	}
	return tokens
}

func sum(a, b event.Tokens) event.Tokens {
	return event.Tokens{Input: a.Input + b.Input, CacheRead: a.CacheRead + b.CacheRead, CacheWrite5m: a.CacheWrite5m + b.CacheWrite5m, Output: a.Output + b.Output}
}
