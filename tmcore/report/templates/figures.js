// Draws plotly figures to fit a screen, a phone or a printed page. One that is folded away waits.

const PRINT_WIDTH = 670;
const PRINT_HEIGHT = 380;
const MANY_ROWS = 26;
const NARROW = 480;
const CHARACTER_WIDTH = 7;
const figures = new Map(); // element -> the figure as it was made
const drawnWidths = new Map(); // element -> its width, while what it shows is up to date
const isTouched = matchMedia("(pointer: coarse)").matches;
const hasWebGL = () => (hasWebGL.known ??= Boolean(document.createElement("canvas").getContext("webgl")));

// Plotly never wraps text. An escaped character such as &lt; must stay whole.
function wrapped(text, characters) {
  const unit = "(?:&#?\\w+;|.)";
  const line = new RegExp(`${unit}{1,${characters}}(?: |$)|${unit}{1,${characters}}`, "gu");
  return text.split("<br>").flatMap((part) => part.match(line) ?? []).map((part) => part.trim()).join("<br>");
}

function fitNarrow(layout) {
  layout.font = { size: 10 };
  layout.margin.l *= 0.8;
  if (layout.yaxis?.categoryarray) layout.height += 40; // its legend takes more lines
}

function fittedLayout(original, width, forPrint) {
  const layout = { margin: { l: 0, t: 0 }, ...structuredClone(original), width };
  const rows = layout.yaxis?.categoryarray?.length;
  if (width < NARROW) fitNarrow(layout);
  if (rows > MANY_ROWS) { // so that the 55 of a sweep fit a page
    layout.font = { size: 10 };
    layout.height = Math.min(layout.height, 150 + 13 * rows);
  }
  // A title is centred under the plot, which the names of rows push to the right.
  const title = layout.xaxis?.title;
  if (title?.text) title.text = wrapped(title.text, Math.floor((width - layout.margin.l) / CHARACTER_WIDTH));
  // A finger on a figure must scroll the page. The figure's buttons turn selecting on.
  if (!layout.dragmode || isTouched) layout.dragmode = false;
  if (forPrint) layout.height = Math.min(layout.height, Math.max(PRINT_HEIGHT, layout.margin.t + 85 + 17 * (rows ?? 0)));
  layout.modebar = { orientation: "v", bgcolor: "#ffffffcc", color: "#8a8f98", activecolor: "#0072b2" };
  return layout;
}

// A figure that may scroll is never drawn narrower than on paper.
function draw(place, forPrint = false) {
  const least = place.classList.contains("scrolls") ? PRINT_WIDTH : 0;
  const width = forPrint ? PRINT_WIDTH : Math.max(least, place.clientWidth);
  if (place.closest("details:not([open])") || drawnWidths.get(place) === width) return;
  drawnWidths.set(place, width);
  const { data, layout } = figures.get(place);
  const traces = data.map((trace) => ({ ...trace, type: trace.type === "scattergl" && !hasWebGL() ? "scatter" : trace.type }));
  const tools = layout.dragmode ? ["select2d", "lasso2d", "zoom2d", "resetScale2d"] : [];
  // After a change of width, plotly would move the legend only once the page is printed.
  if (place.layout && place.layout.width !== width) Plotly.purge(place);
  const isNew = !place.on;
  const drawing = Plotly.react(place, traces, fittedLayout(layout, width, forPrint), {
    displaylogo: false,
    displayModeBar: isTouched ? tools.length > 0 : "hover",
    modeBarButtons: [[...tools, "toImage"]],
    toImageButtonOptions: { format: "svg", filename: place.dataset.figure ?? place.id },
  });
  if (isNew) place.dispatchEvent(new Event("newplot"));
  return drawing;
}

function showFigure(place, figure) {
  figures.set(place, figure);
  drawnWidths.delete(place);
  return draw(place);
}

function drawAll(forPrint = false) {
  for (const place of figures.keys()) draw(place, forPrint);
}

starters.push(async (data) => {
  globalThis.eval(await unpacked("plotly").text());
  for (const place of document.querySelectorAll("[data-figure]")) await showFigure(place, data.figures[place.dataset.figure]);
  let timer;
  addEventListener("resize", () => {
    clearTimeout(timer);
    timer = setTimeout(drawAll, 150);
  });
});
