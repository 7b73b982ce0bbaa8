"use strict";
// Draws plotly figures to fit a screen, a phone or a printed page.

const PRINT_WIDTH = 670;
const PRINT_HEIGHT = 380;
const MANY_ROWS = 24;
const NARROW = 480;
const CHARACTER_WIDTH = 7;
const figures = new Map(); // element -> the figure as it was made
const isTouched = matchMedia("(pointer: coarse)").matches;
const hasWebGL = () => (hasWebGL.known ??= Boolean(document.createElement("canvas").getContext("webgl")));

// Plotly never wraps text. An escaped character such as &lt; must stay whole.
function wrapped(text, characters) {
  const unit = "(?:&#?\\w+;|.)";
  const line = new RegExp(`${unit}{1,${characters}}(?: |$)|${unit}{1,${characters}}`, "gu");
  return text.split("<br>").flatMap((part) => part.match(line) ?? []).map((part) => part.trim()).join("<br>");
}

// Names beside the rows may take a third of the width.
function fitRows(layout, width) {
  const characters = Math.max(17, Math.floor(width / 3 / CHARACTER_WIDTH));
  const labels = layout.yaxis.categoryarray.map((name) => [name, wrapped(name, characters)]);
  const lines = Math.max(...labels.map(([, label]) => label.split("<br>").length));
  if (labels.length > MANY_ROWS) layout.yaxis.tickfont = { size: 11 };
  layout.yaxis.labelalias = Object.fromEntries(labels);
  if (labels.length > MANY_ROWS && lines === 1) layout.height = 110 + 13 * labels.length; // 55 fit a page
  layout.height += labels.length * Math.max(0, lines - 2) * 17;
  return CHARACTER_WIDTH * Math.min(characters, Math.max(...labels.map(([name]) => name.length)));
}

// Names under the bars stay upright if there is room for a dozen characters each.
function fitGroups(layout, names, width) {
  const characters = Math.floor(width / names.length / (CHARACTER_WIDTH - 1));
  if (characters < 12) return;
  layout.xaxis.labelalias = Object.fromEntries(names.map((name) => [name, wrapped(name, characters)]));
}

// Panels that stand side by side keep their width, and scroll.
function fittedLayout({ data, layout: original }, room) {
  const layout = structuredClone(original);
  const width = (layout.width = layout.xaxis2 ? Math.max(room, PRINT_WIDTH) : room);
  const left = layout.yaxis.categoryarray ? fitRows(layout, width) : 60;
  layout.xaxis.title.text &&= wrapped(layout.xaxis.title.text, Math.floor((width - left) / CHARACTER_WIDTH));
  if (width < NARROW) {
    layout.font = { size: 11 };
    layout.xaxis.autotickangles = [0, 90];
  }
  if (layout.xaxis.type === "category") fitGroups(layout, data[0].x, width - left);
  for (const axis of Object.values(layout).filter((part) => part?.ticktext)) {
    Object.assign(axis, { tickangle: 0, tickfont: { size: Math.min(12, width / 68) } });
  }
  // A finger on a figure must scroll the page. The figure's buttons turn selecting on.
  if (!layout.dragmode || isTouched) layout.dragmode = false;
  if (room === PRINT_WIDTH && !layout.yaxis.categoryarray) layout.height = Math.min(layout.height, PRINT_HEIGHT);
  layout.modebar = { orientation: "v", bgcolor: "#ffffffcc", color: "#8a8f98", activecolor: "#0072b2" };
  return layout;
}

function draw(element, figure = figures.get(element), width = element.clientWidth) {
  figures.set(element, figure);
  const data = figure.data.map((trace) => ({
    ...trace,
    type: trace.type === "scattergl" && !hasWebGL() ? "scatter" : trace.type,
  }));
  const tools = figure.layout.dragmode ? ["select2d", "lasso2d", "zoom2d", "resetScale2d"] : [];
  element.classList.toggle("scrolls", Boolean(figure.layout.xaxis2));
  return Plotly.react(element, data, fittedLayout(figure, width), {
    displaylogo: false,
    displayModeBar: isTouched ? tools.length > 0 : "hover",
    modeBarButtons: [[...tools, "toImage"]],
    toImageButtonOptions: { format: "svg", filename: element.dataset.figure ?? element.id },
  });
}

function redrawAll(width) {
  for (const element of figures.keys()) draw(element, undefined, width);
}

function keepFiguresFitted() {
  let width = innerWidth;
  let timer;
  addEventListener("resize", () => {
    if (width === innerWidth) return; // a phone's address bar changes only the height
    width = innerWidth;
    clearTimeout(timer);
    timer = setTimeout(() => redrawAll(), 150);
  });
  addEventListener("beforeprint", () => redrawAll(PRINT_WIDTH));
  addEventListener("afterprint", () => redrawAll());
}
