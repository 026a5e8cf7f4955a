// Serves the npm tarballs in a folder as a registry on loopback, and prints its address.
const { execFileSync } = require("node:child_process");
const { createReadStream, readdirSync } = require("node:fs");
const { createServer } = require("node:http");
const { join } = require("node:path");

const dir = process.argv[2];
const packages = readdirSync(dir)
  .filter((file) => file.endsWith(".tgz"))
  .map((file) => ({ file, manifest: JSON.parse(execFileSync("tar", ["-xzOf", join(dir, file), "package/package.json"])) }));

const server = createServer((request, response) => {
  const wanted = decodeURIComponent(request.url.slice(1));
  for (const { file, manifest } of packages) {
    if (wanted === file) return createReadStream(join(dir, file)).pipe(response);
    if (wanted === manifest.name) {
      const { name, version } = manifest;
      const dist = { tarball: `http://${request.headers.host}/${file}` };
      return response.end(JSON.stringify({ name, "dist-tags": { latest: version }, versions: { [version]: { ...manifest, dist } } }));
    }
  }
  response.writeHead(404).end("{}");
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
