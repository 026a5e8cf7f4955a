// xterm.js writes <style> elements and style attributes, which the content security policy
// forbids. It takes a document to make its elements with, so it is given one whose elements
// do the same through the object model, which the policy allows.

/** The style sheets that it makes last until signal aborts. */
export function styleSafeDocument(signal: AbortSignal): Document {
  const createElement = (tag: string) => (tag === "style" ? sheetElement(signal) : styledElement(tag));
  return new Proxy(document, {
    get(target, name) {
      const value = Reflect.get(target, name);
      return name === "createElement" ? createElement : typeof value === "function" ? value.bind(target) : value;
    },
  });
}

function sheetElement(signal: AbortSignal) {
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets.push(sheet);
  signal.addEventListener("abort", () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
  });
  return Object.defineProperty(document.createElement("template"), "textContent", {
    set: (rules: string) => sheet.replaceSync(rules),
  });
}

const styledElement = (tag: string) => Object.assign(document.createElement(tag), { setAttribute });

function setAttribute(this: HTMLElement, name: string, value: string) {
  if (name === "style") this.style.cssText = value;
  else Element.prototype.setAttribute.call(this, name, value);
}
