/** The search button and its palette, which the shell puts above the tabs. */
export function Search() {
  return null;
}
