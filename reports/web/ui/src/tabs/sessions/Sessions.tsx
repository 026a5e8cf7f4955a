import { Empty } from "../../components/States";

export function Sessions() {
  return <Empty title="Sessions is not built yet" />;
}
