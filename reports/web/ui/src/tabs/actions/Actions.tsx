import { Empty } from "../../components/States";

export function Actions() {
  return <Empty title="Actions is not built yet" />;
}
