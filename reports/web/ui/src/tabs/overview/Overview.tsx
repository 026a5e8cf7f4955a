import { Empty } from "../../components/States";

export function Overview() {
  return <Empty title="Overview is not built yet" />;
}
