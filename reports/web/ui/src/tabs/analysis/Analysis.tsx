import { Empty } from "../../components/States";

export function Analysis() {
  return <Empty title="Analysis is not built yet" />;
}
