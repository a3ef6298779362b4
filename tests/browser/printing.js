// What would be lost on paper: text that leaves its block, is cut off, or lies over other text.
() => {
  const faults = new Set();
  for (const card of document.querySelectorAll(".block-card, .findings, .report-heading")) {
    const frame = card.getBoundingClientRect();
    const report = (fault, text) => faults.add(`${card.dataset.block} ${fault}: ${text.trim().slice(0, 40)}`);
    const walker = document.createTreeWalker(card, NodeFilter.SHOW_TEXT);
    const lines = [];
    while (walker.nextNode()) {
      const { data, parentElement: parent } = walker.currentNode;
      if (!data.trim() || !parent.checkVisibility({ visibilityProperty: true })) continue;
      if (parent.closest(".visually-hidden, title")) continue;
      const range = document.createRange();
      range.selectNode(walker.currentNode);
      for (const box of range.getClientRects()) {
        if (box.left < frame.left - 2 || box.right > frame.right + 2) report("leaves its block", data);
        for (let around = parent; around !== card; around = around.parentElement) {
          const edge = around.getBoundingClientRect();
          const clips = getComputedStyle(around).overflow !== "visible";
          if (clips && (box.right > edge.right + 2 || box.bottom > edge.bottom + 2)) report("is cut off", data);
        }
        lines.push({ box, data });
      }
    }
    lines.sort((one, other) => one.box.top - other.box.top);
    lines.forEach(({ box, data }, place) => {
      for (let next = place + 1; lines[next]?.box.top < box.bottom - 5; next++) {
        const other = lines[next].box;
        if (Math.min(box.right, other.right) - Math.max(box.left, other.left) > 2) report("is overprinted", `${data} / ${lines[next].data}`);
      }
    });
    if (card.matches(".block-card") && lines.length < 2) report("is only a heading", card.textContent);
  }
  return [...faults];
}
