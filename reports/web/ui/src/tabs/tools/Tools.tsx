import { Empty } from "../../components/States";

export function Tools() {
  return <Empty title="Tools is not built yet" />;
}
