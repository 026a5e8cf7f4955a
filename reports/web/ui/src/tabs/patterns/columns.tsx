import { Path, Unknown } from "../../components/calls";
import { Name } from "../../components/Name";
import type { Column } from "../../components/Table";
import { count, moment, percent } from "../../lib/format";
import { link, type Params } from "../../lib/route";
import type { Correction, Evidence, Pattern, PatternList } from "./types";

const callsOnFile = (project: string, target?: string) => link("actions", { project, target });

const runsOf = (project: string, text?: string, params: Params = {}) =>
  link("actions", { project, text, kind: "command", ...params });

/** The tool calls behind a pattern. */
export const callsBehind = ({ project, files, command }: Pattern) =>
  files ? callsOnFile(project, files[0]) : runsOf(project, command);

export const failuresBehind = ({ project, failed }: Correction) => runsOf(project, failed, { status: "failed" });

const Code = ({ text }: { text?: string }) => (
  <span class="mono" title={text}>
    {text}
  </span>
);

const figure = <Row,>(label: string, definition: string, formula: string, of: (row: Row) => number): Column<Row> => ({
  label,
  definition,
  formula,
  numeric: true,
  cell: (row) => count(of(row)),
  sort: of,
});

const share = (label: string, definition: string, formula: string): Column<Pattern> => ({
  label,
  definition,
  formula,
  numeric: true,
  cell: (row) => (row.share === null ? <Unknown /> : percent(row.share)),
  sort: (row) => row.share ?? -1,
});

const path = { formula: "Relative to the project, with its worktrees folded in", wide: true };
const program = { formula: "One program of a shell line, without pipes and redirections", wide: true };

const file: Column<Pattern> = {
  ...path,
  label: "File",
  definition: "The file. It leads to the calls on it.",
  cell: ({ files }) => <Path title={files?.[0]}>{files?.[0]}</Path>,
};

const sessions = figure<Evidence>("Sessions", "The sessions it was seen in.", "Distinct sessions", (r) => r.sessions);

export const lists: { list: PatternList; title: string; columns: Column<Pattern>[] }[] = [
  {
    list: "hot_files",
    title: "Hot files",
    columns: [
      file,
      sessions,
      figure("Reads", "How often it was read.", "uses − changes", (row) => row.count - (row.edits ?? 0)),
      figure("Edits", "How often it was changed.", "Edits and writes", (row) => row.edits ?? 0),
    ],
  },
  {
    list: "common_commands",
    title: "Common commands",
    columns: [
      {
        ...program,
        label: "Command",
        definition: "The command. It leads to the calls that mention it.",
        cell: ({ command }) => <Code text={command} />,
      },
      figure("Runs", "How often it was run.", "Calls that were not refused", (row) => row.count),
      sessions,
      share("Passed", "How often it succeeded. A pipe can hide the result.", "passed / runs with a known result"),
    ],
  },
  {
    list: "co_changes",
    title: "Files that change together",
    columns: [
      file,
      {
        ...path,
        label: "With",
        definition: "The file that changes in the same sessions.",
        cell: ({ project, files }) => (
          <a href={callsOnFile(project, files?.[1])}>
            <Path title={files?.[1]}>{files?.[1]}</Path>
          </a>
        ),
      },
      sessions,
      share("Together", "How often both change.", "sessions that change both / sessions that change either"),
    ],
  },
  {
    list: "edit_test_pairs",
    title: "Tests run after an edit",
    columns: [
      file,
      {
        ...program,
        label: "Test",
        definition: "The agent's next test command after it changed the file.",
        cell: ({ project, command }) => (
          <a href={runsOf(project, command)}>
            <Code text={command} />
          </a>
        ),
      },
      figure("Times", "How often this test followed.", "Changes followed by this test", (row) => row.count),
      share("Share", "How often it was this test.", "times / all tests after the file"),
    ],
  },
  {
    list: "onboarding_sequences",
    title: "First reads",
    columns: [
      {
        ...path,
        label: "Files",
        definition: "What the main agent reads first, before any change.",
        cell: ({ files }) => <Code text={files?.join(" → ")} />,
      },
      sessions,
      share("Share", "How many sessions begin this way.", "sessions / all sessions"),
    ],
  },
  {
    list: "cross_tool_files",
    title: "Files used by several tools",
    columns: [
      file,
      {
        label: "Tools",
        definition: "The tools that read or changed it.",
        formula: "Distinct tools",
        cell: ({ tools }) => tools.map((tool) => <Name key={tool} dimension="tool" value={tool} />),
      },
      sessions,
    ],
  },
];

export const correctionColumns: Column<Correction>[] = [
  {
    ...program,
    label: "Failed",
    definition: "The command that agents got wrong. It leads to the failures.",
    cell: ({ failed }) => (
      <span class="bad">
        <Code text={failed} />
      </span>
    ),
  },
  {
    label: "Worked",
    definition: "The related command that passed.",
    formula: "By the same agent, within 15 minutes and five commands",
    wide: true,
    cell: ({ project, worked }) => (
      <a href={runsOf(project, worked, { status: "ok" })}>
        <span class="good">
          <Code text={worked} />
        </span>
      </a>
    ),
  },
  {
    label: "Error",
    definition: "What the failed command said.",
    formula: "A line of its output",
    wide: true,
    cell: ({ error }) => (
      <span class="muted" title={error}>
        {error}
      </span>
    ),
  },
  {
    label: "Project",
    definition: "Where the correction holds.",
    formula: "The git root of the working folder",
    cell: ({ project }) => <Name dimension="project" value={project} />,
  },
  figure("Times", "How often an agent had to find this out.", "Recoveries from one to the other", (row) => row.count),
  sessions,
  {
    label: "Last seen",
    definition: "The latest recovery.",
    formula: "The log's timestamp, in this browser's time zone",
    cell: ({ last_at }) => <span class="muted">{moment(last_at)}</span>,
  },
];
