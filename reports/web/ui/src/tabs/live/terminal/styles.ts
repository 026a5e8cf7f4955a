// xterm.js writes <style> elements and style attributes, which the content security policy
// forbids. While a terminal is open, new elements do the same through the object model, which
// the policy allows. Its documentOverride option is no help: its rows and scroll bar ignore that.

/** Lasts until signal aborts, and so do the style sheets. */
export function styleThroughObjectModel(signal: AbortSignal) {
  document.createElement = (tag: string) => (tag === "style" ? sheetElement(signal) : styledElement(tag));
  signal.addEventListener("abort", () => Reflect.deleteProperty(document, "createElement"));
}

const create = (tag: string) => Document.prototype.createElement.call(document, tag);

function sheetElement(signal: AbortSignal) {
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets.push(sheet);
  signal.addEventListener("abort", () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
  });
  return Object.defineProperty(create("template"), "textContent", {
    set: (rules: string) => sheet.replaceSync(rules),
  });
}

const styledElement = (tag: string) => Object.assign(create(tag), { setAttribute });

function setAttribute(this: HTMLElement, name: string, value: string) {
  if (name === "style") this.style.cssText = value;
  else Element.prototype.setAttribute.call(this, name, value);
}
