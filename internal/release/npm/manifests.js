// Writes the package.json of the launcher, and that of one platform's binary.
// Usage: node manifests.js VERSION GOOS-GOARCH LAUNCHER_DIR NATIVE_DIR
const { writeFileSync } = require("node:fs");
const { join } = require("node:path");

// The platforms that DuckDB has a library for, by Go's names and by Node's.
const platforms = {
  "darwin-amd64": "darwin-x64",
  "darwin-arm64": "darwin-arm64",
  "linux-amd64": "linux-x64",
  "linux-arm64": "linux-arm64",
  "windows-amd64": "win32-x64",
};

const [version, target, launcherDir, nativeDir] = process.argv.slice(2);
const { NPM_NAME, HOMEPAGE } = process.env;
const name = NPM_NAME || "observer";
const [os, cpu] = platforms[target].split("-");

function write(dir, fields) {
  const manifest = {
    ...fields,
    version,
    license: "Apache-2.0",
    homepage: HOMEPAGE || undefined,
    private: NPM_NAME ? undefined : true, // the default name is not ours to publish
  };
  writeFileSync(join(dir, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
}

write(launcherDir, {
  name,
  description: "See where your AI coding spend went",
  bin: { observer: "observer.js" },
  engines: { node: ">=18" },
  optionalDependencies: Object.fromEntries(Object.values(platforms).map((platform) => [`${name}-${platform}`, version])),
});

write(nativeDir, {
  name: `${name}-${os}-${cpu}`,
  description: `The binary of ${name} for ${os} on ${cpu}`,
  os: [os],
  cpu: [cpu],
  libc: os === "linux" ? ["glibc"] : undefined,
  preferUnplugged: true, // Yarn would leave it in a zip file
});
