// Keeps what was typed when a session ends in the middle of it.
import { toast } from "./toasts.js";
import { hasUnsaved } from "./unsaved.js";

document.addEventListener("htmx:beforeOnLoad", (event) => {
  const signIn = document.getElementById("toast-signed-out").dataset.url;
  const destination = event.detail.xhr.getResponseHeader("HX-Redirect");
  if (!destination?.startsWith(signIn) || !hasUnsaved(document)) return;
  event.preventDefault();
  toast("signed-out");
}, { capture: true });

// Signing in again changes the token that this page was drawn with.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  if (!token) return;
  detail.headers["X-CSRFToken"] = token;
  delete detail.parameters.csrfmiddlewaretoken;
});
