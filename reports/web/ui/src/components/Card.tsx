import type { ComponentChildren } from "preact";

interface Props {
  title: ComponentChildren;
  /** A few words beside the title. */
  note?: ComponentChildren;
  /** Controls at the right of the title. */
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, note, actions, children }: Props) {
  return (
    <section class="card" aria-label={typeof title === "string" ? title : undefined}>
      <header>
        <h2>{title}</h2>
        {note && <span class="muted">{note}</span>}
        {actions && <div class="card-actions">{actions}</div>}
      </header>
      {children}
    </section>
  );
}
