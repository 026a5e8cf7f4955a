import { Empty } from "../../components/States";

export function Cost() {
  return <Empty title="Cost is not built yet" />;
}
