// One action can change other cards: their conditions, their order, the grid that they belong to.
// Each reply lists every item with a stamp, and the cards that no longer match are fetched again.
const outline = document.getElementById("outline");

const listing = () => document.getElementById("outline-summary").dataset.items;
const shownItems = () => new Map([...outline.querySelectorAll(":scope > [data-item]")].map((item) => [item.dataset.item, item]));
const isEditor = (item) => item.matches(".editor");

async function fetchCards(keys) {
  const query = new URLSearchParams(keys.length > 100 ? { all: 1 } : keys.map((key) => ["item", key]));
  const reply = await fetch(`${outline.dataset.cardUrl}?${query}`, { redirect: "error" });
  if (!reply.ok) throw new Error(reply.statusText);
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  return new Map([...page.querySelectorAll(".item.saved")].map((card) => [card.dataset.item, card]));
}

/** Open editors keep what has been typed. `isBusy` says that a later action has taken over. */
export async function refreshCards(isBusy) {
  const listed = listing();
  const stamps = new Map(listed.split(" ").filter(Boolean).map((entry) => entry.split(":")));
  const isStale = (item, key) => !item || (!isEditor(item) && item.dataset.stamp !== stamps.get(key));
  let shown = shownItems();
  const stale = [...stamps.keys()].filter((key) => isStale(shown.get(key), key));
  const fresh = stale.length ? await fetchCards(stale).catch(() => null) : new Map();
  if (!fresh || isBusy() || listed !== listing()) return;

  const focused = document.activeElement;
  const focusedKey = focused.closest("#outline > .item")?.dataset.item;
  shown = shownItems();
  for (const [key, item] of shown) if (!stamps.has(key) && !isEditor(item)) item.remove();
  let previous = null;
  for (const key of stamps.keys()) {
    let item = shown.get(key);
    if (fresh.has(key) && isStale(item, key)) {
      item?.replaceWith(fresh.get(key));
      item = fresh.get(key);
    }
    if (!item) continue;
    const follows = previous?.compareDocumentPosition(item) & Node.DOCUMENT_POSITION_FOLLOWING;
    if (!outline.contains(item) || (previous && !follows)) previous ? previous.after(item) : outline.prepend(item);
    if (item !== shown.get(key)) htmx.process(item);
    previous = item;
  }
  if (document.activeElement === focused) return;
  const target = focused.isConnected ? focused : shownItems().get(focusedKey)?.querySelector("[data-first]");
  target?.focus({ preventScroll: true });
}
