// Rings the open sentence in the figure beside it. As part of the figure, each step would draw all of that anew.
export default function ({ data: point }) {
  const holder = document.querySelector(".st-key-scatter");
  const ring = Object.assign(document.createElement("div"), { className: "ring", hidden: true });
  if (!holder || !point) return undefined;

  function place() {
    const layout = holder.querySelector(".js-plotly-plot")?.layout;
    const area = holder.querySelector(".nsewdrag")?.getBoundingClientRect();
    if (!area || !layout?.xaxis?.range) return;
    const share = (value, [start, end]) => (value - start) / (end - start);
    const [across, up] = [share(point.x, layout.xaxis.range), share(point.y, layout.yaxis.range)];
    const origin = holder.getBoundingClientRect();
    ring.style.left = `${area.left - origin.left + across * area.width}px`;
    ring.style.top = `${area.bottom - origin.top - up * area.height}px`;
    ring.hidden = Math.min(across, up) < 0 || Math.max(across, up) > 1;
  }

  // The figure may be drawn, zoomed or resized later.
  const watcher = new MutationObserver(() => requestAnimationFrame(place));
  holder.querySelector(".ring")?.remove();
  holder.append(ring);
  watcher.observe(holder, { subtree: true, childList: true, attributeFilter: ["width", "transform"] });
  place();
  return () => {
    watcher.disconnect();
    ring.remove();
  };
}
