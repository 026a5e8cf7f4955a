import { Empty } from "../../components/States";

export function Settings() {
  return <Empty title="Settings is not built yet" />;
}
