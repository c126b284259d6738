// The bundler inlines these files, so that dist needs nothing beside it.
/* oxlint-disable import/default -- The rule reads a script as a module, even when it is imported as text. */
import dom from "./browser/dom.browser.js" with { type: "text" };
import icon from "./browser/icon.svg" with { type: "text" };
import html from "./browser/index.html" with { type: "text" };
import main from "./browser/main.browser.js" with { type: "text" };
import style from "./browser/style.css" with { type: "text" };
import view from "./browser/view.browser.js" with { type: "text" };

export const ASSETS = new Map([
  ["/", { type: "text/html", text: html }],
  ["/page/icon.svg", { type: "image/svg+xml", text: icon }],
  ["/page/style.css", { type: "text/css", text: style }],
  ["/page/dom.browser.js", { type: "text/javascript", text: dom }],
  ["/page/main.browser.js", { type: "text/javascript", text: main }],
  ["/page/view.browser.js", { type: "text/javascript", text: view }],
]);
