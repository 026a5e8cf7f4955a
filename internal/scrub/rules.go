package scrub

// A rule recognizes one kind of secret.
type rule struct {
	// trigger is a literal of three bytes or more that occurs, in any case, in or
	// before every such secret. The rarer it is in source code, the better.
	trigger string
	match   matcher
}

// A matcher returns the secret at or around an occurrence of its trigger, or an
// empty span. To keep the search linear it reads far only into what it returns,
// or up to the next occurrence of its trigger.
type matcher func(s string, trigger span) span

func rules() []rule {
	return []rule{
		// Keys known by their prefix, and the least that must follow it.
		token("sk-", nameChars, 20),  // OpenAI, Anthropic, OpenRouter, DeepSeek
		token("sk_", identChars, 32), // ElevenLabs
		token("sk_live_", alnum, 10), // Stripe
		token("sk_test_", alnum, 10),
		token("rk_live_", alnum, 10),
		token("rk_test_", alnum, 10),
		token("whsec_", base64Chars, 20),
		token("AKIA", upper|digit, 16), // AWS
		token("ASIA", upper|digit, 16),
		token("ABSK", base64Chars, 60),
		token("ghp_", alnum, 20), // GitHub
		token("gho_", alnum, 20),
		token("ghu_", alnum, 20),
		token("ghs_", alnum, 20),
		token("ghr_", alnum, 20),
		token("github_pat_", identChars, 20),
		token("glpat-", dottedChars, 20), // GitLab
		token("glptt-", dottedChars, 20),
		token("glrt-", dottedChars, 20),
		token("gldt-", dottedChars, 20),
		token("xoxa-", nameChars, 10), // Slack
		token("xoxb-", nameChars, 10),
		token("xoxc-", nameChars, 10),
		token("xoxe-", nameChars, 10),
		token("xoxp-", nameChars, 10),
		token("xoxr-", nameChars, 10),
		token("xoxs-", nameChars, 10),
		token("xapp-", nameChars, 20),
		token("AIza", nameChars, 30), // Google
		token("GOCSPX-", nameChars, 20),
		token("ya29.", dottedChars, 20),
		token("npm_", alnum, 30),
		token("pypi-", nameChars, 32),
		token("rubygems_", alnum, 32),
		token("dckr_pat_", nameChars, 20), // Docker Hub
		token("hf_", alnum, 30),           // Hugging Face
		token("SG.", dottedChars, 40),     // SendGrid
		token("xai-", alnum, 30),
		token("gsk_", alnum, 30),       // Groq
		token("pplx-", alnum, 30),      // Perplexity
		token("r8_", alnum, 30),        // Replicate
		token("nvapi-", nameChars, 30), // NVIDIA
		token("lsv2_", identChars, 30), // LangSmith
		token("dop_v1_", alnum, 30),    // DigitalOcean
		token("doo_v1_", alnum, 30),
		token("dor_v1_", alnum, 30),
		token("hvs.", nameChars, 20), // Vault
		token("hvb.", nameChars, 20),
		token("dapi", lower|digit, 32), // Databricks
		token("dp.pt.", alnum, 30),     // Doppler
		token("dp.st.", dottedChars, 30),
		token("shpat_", alnum, 30), // Shopify
		token("shpss_", alnum, 30),
		token("sq0atp-", nameChars, 20), // Square
		token("sq0csp-", nameChars, 20),
		token("sbp_", alnum, 30), // Supabase
		token("sb_secret_", nameChars, 20),
		token("lin_api_", alnum, 30),                 // Linear
		token("ntn_", alnum, 30),                     // Notion
		token("ATATT", nameChars|base64Signs, 40),    // Atlassian
		token("sntrys_", base64Chars|underscore, 30), // Sentry
		token("sntryu_", alnum, 30),
		token("glsa_", identChars, 30), // Grafana
		token("PMAK-", nameChars, 30),  // Postman
		token("tskey-", nameChars, 20), // Tailscale
		token("AGE-SECRET-KEY-", alnum, 30),

		// Secrets known by their form.
		{"eyJ", matchJWT},
		{"PRIVATE KEY", matchPrivateKey},
		{"://", matchURLPassword},
		{"@tcp(", matchDSNPassword},
		{"hooks.slack.com/", matchWebhook},
		{"/api/webhooks/", matchWebhook}, // Discord

		// HTTP headers.
		{"authorization", matchAuthorization},
		{"bearer ", matchBearer},
		{"cookie", matchCookie},

		// Values known by a word in their name.
		named("password", password),
		{"password ", matchSpacedPassword},
		named("passwd", password),
		named("passphrase", password),
		named("_pass", password),
		named("pwd", password),
		named("secret", password),
		named("token", credential),
		named("apikey", credential),
		named("api_key", credential),
		named("api-key", credential),
		named("accesskey", credential),
		named("access_key", credential),
		named("access-key", credential),
		named("privatekey", credential),
		named("private_key", credential),
		named("private-key", credential),
		named("accountkey", credential),
		named("_key", ambiguous),
		named("-key", ambiguous),
		named("?key", ambiguous),
		named("&key", ambiguous),
		named("&sig", ambiguous),
		named("-signature", ambiguous),
		named("auth", ambiguous),
		named("credential", ambiguous),

		// Short flags, which mean a password only to some commands.
		{" -p", flagOf(attachedValue, "mysql", "mariadb")},
		{" -p", flagOf(nextValue, "sshpass", "docker login", "podman login", "az login", "mongo")},
		{" -a ", flagOf(nextValue, "redis-cli")},
		{" -u", flagOf(userPassword, "curl")},
		{"--user", flagOf(userPassword, "curl")},
	}
}
