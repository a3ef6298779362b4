// The form of a named scale: ticking a whole grid or topic, or a run of questions with Shift.
const form = document.querySelector(".scale-form");
const boxes = [...form.querySelectorAll("[name=questions]")];
let lastClicked = null;

function tick(box, checked) {
  box.checked = checked;
  if (!checked) box.closest("li").querySelector("[name=reverse]").checked = false;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

for (const box of boxes) {
  box.addEventListener("click", (event) => {
    const ends = [box, (event.shiftKey && lastClicked) || box].map((end) => boxes.indexOf(end));
    const run = boxes.slice(Math.min(...ends), Math.max(...ends) + 1);
    for (const each of run) tick(each, box.checked);
    lastClicked = box;
  });
}

for (const button of form.querySelectorAll("[data-tick]")) {
  button.addEventListener("click", () => {
    const wanted = boxes.filter((box) => button.dataset.tick.split(" ").includes(box.value));
    const checked = !wanted.every((box) => box.checked);
    if (checked) form.elements.name.value ||= button.textContent;
    for (const box of wanted) tick(box, checked);
  });
}
