import type { ComponentChildren } from "preact";
import { Card } from "../../components/Card";
import { hint } from "../../components/Hint";
import { useCatalog } from "../../lib/catalog";
import { AddRow, Control, focusOn, Refusal, RemoveButton, Suggestions } from "./Controls";
import type { Draft } from "./draft";
import { anyName, type Field, isSame, isUnder, type Key, keyName, sectionOf, textOf, title } from "./schema";

const NoEffect = () => (
  <span class="badge muted" {...hint("This is checked and saved, but nothing acts on it in this version.")}>
    No effect
  </span>
);

/** A card for each table and map of a section, drawn from the schema alone. Prices have an editor of their own. */
export function Section({ draft, name }: { draft: Draft; name: string }) {
  const fields = draft.saved.schema.filter(({ key }) => key[0] === name && !isUnder(key, [name, "pricing"]));
  return (
    <>
      {fields.map((field) => {
        const id = keyName(field.key);
        if (field.key.at(-1) === anyName) return <MapCard key={id} {...{ draft, field }} />;
        const values = fields.filter(({ key, type }) => type !== "table" && isSame(key.slice(0, -1), field.key));
        return (
          values.length > 0 && (
            <Card
              key={id}
              title={title(field.key.length > 1 ? field.key : [sectionOf(field.key)])}
              note={field.help}
              actions={!field.has_effect && <NoEffect />}
            >
              {values.map((value) => (
                <ValueRow key={keyName(value.key)} draft={draft} field={value} tableHasEffect={field.has_effect} />
              ))}
            </Card>
          )
        );
      })}
    </>
  );
}

function ValueRow({ draft, field, tableHasEffect }: { draft: Draft; field: Field; tableHasEffect: boolean }) {
  const { key, help, min, max } = field;
  const value = draft.value(key);
  const canReset = !field.is_path && value !== undefined && textOf(value) !== textOf(field.default);
  return (
    <Row draft={draft} field={field} at={key}>
      <label for={keyName(key)} {...hint(`Default: ${textOf(field.default) || "none"}`, keyName(key))}>
        {title(key)}
      </label>
      {tableHasEffect && !field.has_effect && <NoEffect />}
      {canReset && (
        <button type="button" class="plain setting-reset" onClick={() => draft.remove(key)}>
          Reset
        </button>
      )}
      <p class="muted">
        {help}
        {min !== undefined && max !== undefined && ` From ${min} to ${max}.`}
        {field.type === "list" && !field.choices && " Separate them with commas."}
        {field.is_path && ` ${onlyInFile}`}
      </p>
    </Row>
  );
}

const onlyInFile = "Paths are changed in the file, not from a browser.";

interface RowProps {
  draft: Draft;
  field: Field;
  at: Key;
  suggestions?: string;
  children: ComponentChildren;
}

function Row({ children, ...control }: RowProps) {
  const { draft, field, at } = control;
  const variable = draft.variable(at)?.variable;
  return (
    <div class="setting">
      <div class="setting-label">
        {children}
        {variable && (
          <p class="warn">
            Set by <span class="mono">{variable}</span>, which wins over the file.
          </p>
        )}
      </div>
      <div class="setting-control">
        <Control {...control} />
        {field.key.at(-1) === anyName && !field.is_path && !variable && <RemoveButton draft={draft} at={at} />}
        <Refusal draft={draft} at={at} />
      </div>
    </div>
  );
}

/** Adds a row to a map, unless it is there, and moves to it. */
export function addEntry(draft: Draft, map: Key, name: string) {
  if (!draft.names(map).includes(name)) draft.set([...map, name], null);
  focusOn([...map, name]);
}

interface MapProps {
  draft: Draft;
  field: Field;
  /** What a name is, and some to offer. Without it, names are tools if the schema lists them, or else projects. */
  names?: { label: string; offered: string[] };
  /** Values to offer. */
  values?: string[];
}

/** A table whose keys the user names. */
export function MapCard({ draft, field, names, values }: MapProps) {
  const { project } = useCatalog();
  const { label, offered } = names ?? { label: field.names ? "Tool" : "Project", offered: field.names ?? project };
  const map = field.key.slice(0, -1);
  const present = draft.names(map);
  const suggestions = values && `${keyName(map)}-values`;
  return (
    <Card title={title(map)} note={field.help}>
      {present.map((name) => (
        <Row key={name} draft={draft} field={field} at={[...map, name]} suggestions={suggestions}>
          <label for={keyName([...map, name])}>{name}</label>
        </Row>
      ))}
      {suggestions && <Suggestions id={suggestions} names={values} />}
      {field.is_path ? (
        <p class="footnote">
          {onlyInFile} Add folders under <code>[{keyName(map)}]</code>.
        </p>
      ) : (
        <AddRow
          label={label}
          action="Add"
          suggestions={offered.filter((name) => !present.includes(name))}
          onAdd={(name) => addEntry(draft, map, name)}
        />
      )}
    </Card>
  );
}
