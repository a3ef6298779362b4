// Dragging and arrows for an ordering question. Each item's menu of places stays its real field.
import "../building/sortable.js";
import { on } from "../ui/events.js";

const LIST = "[data-ordering]";
const menuOf = (item) => item.querySelector("select");
const placeOf = (item) => Number(menuOf(item).value) || Infinity;

function showPlaces(list) {
  for (const item of list.children) item.querySelector("[data-place]").textContent = menuOf(item).value || "–";
  const places = [...list.children].map(placeOf);
  const isWhole = new Set(places).size === places.length && places.every(Number.isFinite);
  list.dataset.ordering = isWhole ? "placed" : "unplaced";
}

function arrange(list) {
  const sorted = [...list.children].sort((one, other) => placeOf(one) - placeOf(other) || 0);
  // Moving an item takes the focus from it.
  if (sorted.some((item, place) => item !== list.children[place])) list.append(...sorted);
  showPlaces(list);
}

function keepOrder(list) {
  const menus = [...list.children].map(menuOf);
  for (const [place, menu] of menus.entries()) menu.value = place + 1;
  // All of them, or another tab's order could be merged into this one.
  for (const menu of menus) menu.dispatchEvent(new Event("input", { bubbles: true }));
}

on("reordered", LIST, (list, { target: item }) => {
  keepOrder(list);
  const facts = { item: item.querySelector("label").textContent, place: placeOf(item), count: list.children.length };
  const news = list.parentElement.querySelector("[data-ordering-news]");
  news.textContent = list.dataset.moved.replace(/\{(\w+)\}/g, (_, name) => facts[name]);
});

on("click", ".ordering-tools button", (button) => {
  const list = button.closest("fieldset").querySelector(LIST);
  if ("keepOrder" in button.dataset) keepOrder(list);
  list.querySelector("[data-move]").focus({ preventScroll: true }); // This button is about to go.
});

for (const type of ["input", "change"]) on(type, LIST, arrange);
// Saved values arrive one field at a time.
on("restored", LIST, (list) => queueMicrotask(() => arrange(list)));
document.querySelectorAll(LIST).forEach(arrange);
