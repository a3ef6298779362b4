// Stops a double click or a retry from acting twice. common/repeats.py is the server's half.
import { on } from "./events.js";

const actions = new WeakMap();

const randomId = () => crypto.getRandomValues(new BigUint64Array(2)).join("");

// An element keeps its id until it has had an answer, so a retry on a bad network is a repeat.
document.addEventListener("htmx:configRequest", ({ detail: { elt, verb, headers } }) => {
  if (verb !== "post") return;
  if (!actions.has(elt)) actions.set(elt, randomId());
  headers["X-Action"] = actions.get(elt);
});

document.addEventListener("htmx:beforeOnLoad", ({ detail: { requestConfig, xhr } }) => {
  const isLeaving = xhr.getResponseHeader("HX-Redirect") || xhr.getResponseHeader("HX-Refresh");
  if (xhr.status < 500 && !isLeaving) actions.delete(requestConfig.elt);
});

// By the second half of a double click, another button may have moved under the pointer.
function ignoreSecondClick(button, event) {
  const form = button.type === "submit" && button.form;
  const posts = button.matches("[hx-post]") || (form && form.matches("[method=post], [hx-post]"));
  if (event.detail < 2 || !posts) return;
  event.preventDefault();
  event.stopPropagation();
}

on("click", "button", ignoreSecondClick, { capture: true });
