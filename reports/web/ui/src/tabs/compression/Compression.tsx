import { Empty } from "../../components/States";

export function Compression() {
  return <Empty title="Compression is not built yet" />;
}
