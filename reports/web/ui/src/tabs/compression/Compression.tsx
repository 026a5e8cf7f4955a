import { Card } from "../../components/Card";
import { Empty } from "../../components/States";
import { link } from "../../lib/route";

export function Compression() {
  return (
    <>
      <Card title="Savings">
        <Empty title="Nothing has been compressed">
          This version of observer shortens nothing that your tools send, so there are no savings to show, and no
          setting turns compression on.
        </Empty>
      </Card>
      <div class="columns">
        <Card title="What will feed this tab">
          <p class="muted">
            Two layers that are not in this version: a filter for command output, and a proxy that compresses requests.
            With them, this tab will show the bytes that each layer saved, and the proxy's savings by model. Their{" "}
            <a href={link("settings", { section: "compression" })}>settings</a> are accepted, and have no effect yet.
          </p>
        </Card>
        <Card title="What you can shorten today">
          <p class="muted">
            See what <a href={link("cost", { cause: "commands" })}>command output</a> and{" "}
            <a href={link("cost", { cause: "file_reads" })}>file reads</a> cost you, command by command and file by
            file, and which <a href={link("discovery")}>work was done twice</a>.
          </p>
        </Card>
      </div>
    </>
  );
}
