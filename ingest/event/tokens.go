package event

// SplitPrompt returns the buckets of a call whose prompt is counted with the cache in it.
func SplitPrompt(prompt, cacheRead, cacheWrite, output int64) Tokens {
	return Tokens{Input: max(0, prompt-cacheRead-cacheWrite), CacheRead: cacheRead, CacheWrite5m: cacheWrite, Output: output}
}
