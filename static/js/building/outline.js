// The Questions tab: saving the order, keeping the focus in a useful place, and shortcuts.
import { on } from "../ui/events.js";
import { refreshCards } from "./refresh.js";
import { ARROW_STEPS } from "./sortable.js";

const CARD_SHORTCUTS = { n: "add", d: "duplicate", Delete: "delete" };
const outline = document.getElementById("outline");

const act = (item, action) => item?.querySelector(`[data-action=${action}]`)?.click();

function savedNeighbour(item, direction) {
  const side = direction < 0 ? "previousElementSibling" : "nextElementSibling";
  do item = item[side];
  while (item && !item.dataset.item);
  return item;
}

export const keyBefore = (item) => savedNeighbour(item, -1)?.dataset.item ?? "";

// Moves are sent one after another, because each is relative to the one before.
let moves = Promise.resolve();
let movesLeft = 0;

const refresh = () => movesLeft || refreshCards(() => movesLeft > 0);

on("htmx:afterSettle", "#outline-summary", refresh);

on("reordered", "#outline > .item", (item, { target }) => {
  if (target !== item) return;
  const values = { item: item.dataset.item, after: keyBefore(item) };
  const send = () => htmx.ajax("post", outline.dataset.moveUrl, { values, swap: "none" });
  movesLeft += 1;
  moves = moves.then(send).catch(() => {}).then(() => (movesLeft -= 1)).then(refresh);
  const place = [...outline.children].indexOf(item) + 1;
  document.getElementById("outline-news").textContent = `${outline.dataset.moved} ${place}`;
});

on("htmx:configRequest", ".editor > form", (form, { detail }) => {
  detail.parameters.after = keyBefore(form.parentElement);
});

on("click", ".saved > .item-body", (body, { target }) => {
  if (!target.closest("a") && getSelection().isCollapsed) act(body.parentElement, "edit");
});

on("keydown", ".item.saved", (item, event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.closest(".menu[open]")) return;
  const direction = ARROW_STEPS[event.key];
  if (direction) savedNeighbour(item, direction)?.querySelector("[data-first]").focus();
  else if (CARD_SHORTCUTS[event.key]) act(item, CARD_SHORTCUTS[event.key]);
  else return;
  event.preventDefault();
});

function editorShortcut(form, event) {
  const another = form.querySelector("[name=another]");
  if (event.key === "Enter" && event.shiftKey && (event.ctrlKey || event.metaKey) && another) {
    event.preventDefault();
    another.click();
  } else if (event.key === "Escape" && !event.target.closest(".menu[open]")) {
    // One stray key must not throw away what was typed.
    const cancel = form.querySelector("[data-action=cancel]");
    if ("dirty" in form.dataset && event.target !== cancel) cancel.focus();
    else cancel.click();
  }
}

on("keydown", ".editor > form", editorShortcut, { capture: true });

on("htmx:afterSwap", "#outline, #outline > .item", (_, { target, detail }) => {
  if (!target.matches("#outline, .item") || detail.requestConfig.parameters.redraw) return;
  const item = [...outline.querySelectorAll(":scope > .htmx-added")].at(-1);
  if (!item) return;
  const problem = item.querySelector("[data-problem], [aria-invalid=true], .errorlist");
  if (problem?.matches(".errorlist")) problem.tabIndex = -1;
  const first = problem ?? item.querySelector("[data-first]");
  first?.focus({ preventScroll: true });
  first?.setSelectionRange?.(first.value.length, first.value.length);
  (problem ?? item).scrollIntoView({ block: problem ? "center" : "nearest" });
});

// When nothing takes an item's place, the focus moves to its neighbour.
on("htmx:beforeSwap", "#outline > .item", (item, { target, detail }) => {
  if (target !== item || !detail.shouldSwap || !item.contains(document.activeElement)) return;
  const neighbour = savedNeighbour(item, -1)?.querySelector("[data-first]");
  setTimeout(() => {
    if (document.activeElement !== document.body) return;
    (neighbour ?? document.querySelector(".palette button")).focus();
  });
});

// Links from elsewhere open an editor: ?edit=q12.
addEventListener("load", () => {
  const key = new URLSearchParams(location.search).get("edit");
  if (!key || !outline) return;
  history.replaceState(null, "", location.pathname);
  act(document.getElementById(key)?.closest("#outline > .item"), "edit");
});
