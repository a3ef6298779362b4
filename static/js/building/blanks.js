// Turns the selected words into a blank. The server numbers it, and draws its row.
import { on } from "../ui/events.js";

on("click", "[data-make-blank]", (button) => {
  const text = button.form.elements.text;
  const selected = text.value.slice(text.selectionStart, text.selectionEnd);
  if (selected.trim()) text.setRangeText(selected.replace(selected.trim(), (words) => `[[${words}]]`));
  else if (!text.value.includes("[[")) text.setRangeText("[[]]", text.selectionEnd, text.selectionEnd);
  button.dispatchEvent(new Event("blanked"));
});
