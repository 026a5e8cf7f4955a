import { AgentLog } from "./agentlog.js";

const types = ["Explore", "general-purpose", "reviewer", "worker-tests", "Plan"];
const tasks = ["Trace the firing curve", "Check the glaze recipes", "Test the shelf planner", "Review the alarms"];
const tools = [
  (n) => ["Read", { file_path: `/code/kiln/src/part${n % 40}.go` }],
  (n) => ["Grep", { pattern: `cone${n % 12}` }],
  (n) => ["Edit", { file_path: `/code/kiln/src/part${n % 40}.go`, old_string: "a", new_string: `b${n}` }],
  (n) => ["Bash", { command: `go test ./src/part${n % 40}` }],
];

/**
 * Writes a session in which the main thread spawns waves of subagents, the first of which has a
 * subagent of its own. Each agent takes so many turns, of two calls each. Returns the main thread's log.
 */
export function writeSwarm(home, sessionId, { waves, perWave, turns, from }) {
  let n = 0;
  const work = (log, count) => {
    for (let turn = 0; turn < count; turn++, n += 7) {
      log.context = (log.context ?? 12_000) + 900;
      if (log.context > 90_000) log.compact(log.context).context = 20_000;
      const cached = log.context === 20_000 ? 0 : log.context - 900;
      const usage = { cache_read_input_tokens: cached, cache_creation_input_tokens: log.context - cached };
      const ids = [n, n + 1];
      log.call(
        ids.map((id) => [id, ...tools[id % tools.length](id)]),
        { ...usage, output_tokens: 200 + (n % 900) },
      );
      for (const id of ids) log.wait(id % 3).result(id, `line ${id}\n`.repeat(20), id % 97 === 0);
      log.wait(2 + (n % 5));
    }
  };
  const spawn = (parent, count) => {
    const calls = Array.from({ length: count }, () => {
      const id = ++n;
      return [id, "Agent", { subagent_type: types[id % types.length], description: tasks[id % tasks.length] }];
    });
    parent.call(calls, { cache_read_input_tokens: parent.context, output_tokens: 600 });
    const ends = calls.map(([id, , { subagent_type, description }], i) => {
      const agent = parent.subagent(id, subagent_type, description).wait(i).prompt(`${description}, and report.`);
      work(agent, Math.round(turns * (0.5 + (i + 0.5) / count)));
      if (i === 0 && !parent.agentId) spawn(agent, 1);
      return { id, time: agent.reply("All is in order.", { output_tokens: 300 }).write().time };
    });
    for (const { id, time } of ends.sort((a, b) => a.time - b.time)) {
      parent.time = Math.max(parent.time, time);
      parent.result(id, "All is in order.");
    }
  };

  const main = new AgentLog(home, sessionId, from);
  for (let wave = 0; wave < waves; wave++) {
    work(main.wait(wave ? 900 : 0).prompt("Audit the kiln controller before the next firing"), turns);
    spawn(main, perWave);
    main.reply("The audit is done.", { cache_read_input_tokens: main.context, output_tokens: 500 });
  }
  return main.write();
}
