import { Empty } from "../../components/States";

export function Patterns() {
  return <Empty title="Patterns is not built yet" />;
}
