// A menu under every chart and table, which downloads it as a picture or copies its cells.
import { copyText } from "./ui/copy.js";
import { on } from "./ui/events.js";
import { toast } from "./ui/toasts.js";

const PNG_SCALE = 3;
const LONGEST_CANVAS = 16000;
const template = document.getElementById("take-away");
const subjects = new WeakMap();
const served = new WeakSet();

function addMenus() {
  for (const subject of document.querySelectorAll("main :is(.chart, table:not(.chart *))")) {
    if (served.has(subject) || subject.closest(".print-only, form")) continue;
    served.add(subject);
    const menu = template.content.firstElementChild.cloneNode(true);
    const isChart = subject.matches(".chart");
    if (!isChart) menu.querySelectorAll("[data-picture]").forEach((item) => item.remove());
    if (!tableIn(subject)) menu.querySelector("[data-copy-table]").remove();
    if (!menu.querySelector("button")) continue;
    subjects.set(menu, subject);
    if (isChart) subject.append(menu);
    else (subject.closest(".table-wrap:not(:has(table table))") ?? subject).after(menu);
  }
}

const subjectOf = (button) => subjects.get(button.closest(".take-away"));

function tableIn(subject) {
  if (subject.matches("table")) return subject;
  return subject.querySelector(".chart-data table") ?? subject.querySelector("table");
}

function wordsIn(cell) {
  const copy = cell.cloneNode(true);
  copy.querySelectorAll("svg, button, .no-print").forEach((part) => part.remove());
  copy.querySelectorAll("br, small, p, div, .badge, .chart-note").forEach((part) => part.before(" "));
  return copy.textContent.replace(/[\u2066-\u2069]/g, "").replace(/\s+/g, " ").trim();
}

/** A number gets a minus that a spreadsheet reads. Text that it would run gets an apostrophe. */
function forSpreadsheet(text) {
  if (/^[−+-]?[\d.,]+%?$/.test(text)) return text.replace("−", "-");
  const safe = /^["\s]*[=+\-@]/.test(text) ? `'${text}` : text;
  return safe.includes('"') ? `"${safe.replaceAll('"', '""')}"` : safe;
}

function cellsOf(table) {
  const rows = [...table.rows].filter((row) => !row.matches(".item-detail, .chart-ruler"));
  const grid = rows.map(() => []);
  rows.forEach((row, down) => {
    let across = 0;
    for (const cell of row.querySelectorAll(":scope > :not(.chart-strip)")) {
      while (grid[down][across] !== undefined) across++;
      const text = forSpreadsheet(wordsIn(cell));
      for (const line of grid.slice(down, down + cell.rowSpan)) line[across] = text;
      across += cell.colSpan;
    }
  });
  return grid;
}

on("click", "[data-copy-table]", (button) => {
  const lines = cellsOf(tableIn(subjectOf(button))).map((cells) => cells.join("\t"));
  copyText(lines.join("\n"), button.closest(".menu").querySelector("summary"));
});

async function fetchSvg(chart) {
  const copy = chart.cloneNode(true);
  copy.querySelectorAll(".take-away, .chart-data").forEach((part) => part.remove());
  const body = new FormData();
  body.set("chart", copy.outerHTML);
  const headers = JSON.parse(document.body.getAttribute("hx-headers"));
  const reply = await fetch(template.dataset.url, { method: "POST", headers, body });
  const type = reply.headers.get("Content-Type") ?? "";
  if (type.startsWith("image/svg")) return reply.blob();
  toast("failed", type.startsWith("text/plain") && (await reply.text()));
  return null;
}

/** The browser draws it, because it has fonts for every script that its user reads. */
async function asPng(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(await svg.text())}`;
  await image.decode();
  const scale = Math.min(PNG_SCALE, LONGEST_CANVAS / Math.max(image.width, image.height));
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: image.width * scale, height: image.height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

on("click", "[data-picture]", async (button) => {
  const chart = subjectOf(button);
  const format = button.dataset.picture;
  const svg = await fetchSvg(chart).catch(() => toast("offline"));
  if (!svg) return;
  const title = chart.querySelector("[aria-label]").getAttribute("aria-label");
  const name = title.match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-").slice(0, 60) ?? "chart";
  const href = URL.createObjectURL(format === "png" ? await asPng(svg) : svg);
  Object.assign(document.createElement("a"), { href, download: `${name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});

document.addEventListener("htmx:afterSettle", addMenus);
addMenus();
