// A view's page: printing once every block is there, dragging blocks, and keeping the focus.
import { on } from "./ui/events.js";

let waitingToPrint = null;

function printWhenWhole() {
  const loading = [...document.querySelectorAll(".block-loading:not(.failed)")];
  if (!waitingToPrint || loading.some((part) => part.checkVisibility())) return;
  waitingToPrint.removeAttribute("aria-busy");
  waitingToPrint = null;
  window.print();
}

on("click", "[data-print-report]", (button) => {
  waitingToPrint = button;
  button.setAttribute("aria-busy", "true");
  printWhenWhole();
});

for (const type of ["htmx:responseError", "htmx:sendError"]) {
  on(type, ".block-loading", (placeholder) => {
    placeholder.classList.add("failed");
    printWhenWhole();
  });
}

document.addEventListener("htmx:afterSettle", ({ target }) => {
  printWhenWhole();
  // The control that had the focus may have gone with its block.
  if (target.id === "board" && document.activeElement === document.body) {
    document.getElementById("add-block").focus({ preventScroll: true });
  }
});

/** An address that ends in #add opens the drawer, once. */
function openDrawerIfAsked() {
  if (location.hash !== "#add") return;
  history.replaceState(null, "", location.pathname + location.search);
  document.getElementById("add-block")?.click();
}

addEventListener("load", openDrawerIfAsked);
addEventListener("hashchange", openDrawerIfAsked);

let grip = null;

const mark = (card) => {
  document.querySelector(".drop-here")?.classList.remove("drop-here");
  card?.classList.add("drop-here");
};

on("dragstart", "[data-move]", (handle, { dataTransfer }) => {
  grip = handle;
  dataTransfer.effectAllowed = "move";
  dataTransfer.setDragImage(handle.closest(".block-card"), 20, 20);
});

on("dragover", ".block-card", (card, event) => {
  if (!grip) return;
  event.preventDefault();
  mark(card.contains(grip) ? null : card);
});

on("drop", ".block-card", (card, event) => {
  if (!grip) return;
  event.preventDefault();
  const position = [...card.parentElement.querySelectorAll(".block-card")].indexOf(card);
  htmx.ajax("POST", grip.dataset.move, { source: grip, values: { position } });
});

document.addEventListener("dragend", () => {
  grip = null;
  mark(null);
});
