interface Props {
  a: string;
  /** The address's `other`. It is undefined until one is chosen, which this view offers. */
  b?: string;
}

export const Diff = ({ a }: Props) => <p>{a}</p>;
