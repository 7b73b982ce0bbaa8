// Tells Python what was clicked or outlined, in figures and in our own HTML. See picks.py.
export default function ({ setTriggerValue }) {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  const watched = new WeakSet();

  function send(key, value, outline = null) {
    if (!listening.signal.aborted) setTriggerValue("pick", { key, value, outline });
  }

  // Streamlit draws figures anew at any time, so one is watched from when it is first pressed.
  function watchFigure({ target }) {
    const plot = target.closest?.(".js-plotly-plot");
    if (!plot?.layout?.meta || watched.has(plot)) return;
    watched.add(plot);
    plot.on("plotly_click", ({ points }) => {
      const value = points.find((point) => point.customdata !== undefined)?.customdata;
      if (value !== undefined) send(plot.layout.meta, value);
    });
    plot.on("plotly_selected", (selected) => {
      const outline = selected?.range ?? selected?.lassoPoints;
      if (outline) send(plot.layout.meta, null, Object.keys(outline).sort().map((axis) => outline[axis]));
    });
  }

  function pickElement(event) {
    const element = event.target.closest?.("[data-pick]");
    if (element && (event.type === "click" || event.key === "Enter")) send(...JSON.parse(element.dataset.pick));
  }

  document.addEventListener("pointerdown", watchFigure, options);
  document.addEventListener("click", pickElement, options);
  document.addEventListener("keydown", pickElement, options);
  return () => listening.abort();
}
