import "./live.css";
import { useEffect } from "preact/hooks";
import { refresh } from "../../lib/live";
import { useRoute } from "../../lib/route";
import { AllSessions } from "./AllSessions";
import { Session } from "./Session";

const tickMs = 15_000;

export function Live() {
  const { id } = useRoute().params;

  // Silence changes an agent's state, and no event tells of it.
  useEffect(() => {
    const timer = setInterval(() => document.hidden || refresh(), tickMs);
    return () => clearInterval(timer);
  }, []);

  return id ? <Session key={id} id={id} /> : <AllSessions />;
}
