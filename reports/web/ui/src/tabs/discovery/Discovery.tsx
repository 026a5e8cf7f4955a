import { Empty } from "../../components/States";

export function Discovery() {
  return <Empty title="Discovery is not built yet" />;
}
