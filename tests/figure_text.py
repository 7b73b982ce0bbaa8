"""Finds text in plotly figures that is cut off, too small to read, or printed over other text."""

# A function of the page. It returns a sentence for each fault in the figures that are drawn there.
TEXT_FAULTS = """() => {
  // A line's box is taller than its letters, so lines may touch a little.
  const corners = (line) => {
    const box = line.getBBox(), matrix = line.getScreenCTM();
    const [left, right] = [box.x + 0.5, box.x + box.width - 0.5];
    const [top, bottom] = [box.y + 0.22 * box.height, box.y + 0.84 * box.height];
    const points = [[left, top], [right, top], [right, bottom], [left, bottom]];
    return points.map(([x, y]) => new DOMPoint(x, y).matrixTransform(matrix));
  };
  // Two rectangles overlap unless one of their edges separates them. That holds for slanted text too.
  const overlap = (a, b) => ![[a, 0], [a, 1], [b, 0], [b, 1]].some(([shape, side]) => {
    const [x, y] = [shape[side + 1].x - shape[side].x, shape[side + 1].y - shape[side].y];
    const [along, other] = [a, b].map((points) => points.map((point) => point.x * x + point.y * y));
    return Math.max(...along) <= Math.min(...other) || Math.max(...other) <= Math.min(...along);
  });
  const isShown = (line) =>
    line.textContent.trim() && line.getBoundingClientRect().width && !line.closest(".hoverlayer") &&
    line.checkVisibility({opacityProperty: true, visibilityProperty: true});
  const isInside = ({x, y}, frame) =>
    x > frame.left - 1 && x < frame.right + 1 && y > frame.top - 1 && y < frame.bottom + 1;
  // Text that belongs to a trace is cut at the edge of its panel, and other text at the edge of the figure.
  const frameOf = (line, figure) => {
    const panel = line.closest("[clip-path]")?.closest(".subplot");
    const area = panel && figure.querySelector(`.draglayer .${panel.classList[1]} .nsewdrag`);
    return (area || figure.querySelector(".main-svg")).getBoundingClientRect();
  };

  const faults = [];
  for (const figure of document.querySelectorAll(".js-plotly-plot")) {
    const lines = [...figure.querySelectorAll(".main-svg text")]
      .flatMap((text) => text.querySelector(".line") ? [...text.querySelectorAll(".line")] : [text])
      .filter(isShown)
      .map((line) => ({line, text: line.textContent, box: corners(line)}));
    lines.forEach(({line, text, box}, index) => {
      const matrix = line.getScreenCTM();
      const size = parseFloat(getComputedStyle(line).fontSize) * Math.hypot(matrix.a, matrix.b);
      if (size < 8) faults.push(`"${text}" is ${size.toFixed(1)} pixels high`);
      if (!box.every((point) => isInside(point, frameOf(line, figure)))) faults.push(`"${text}" is cut off`);
      for (const other of lines.slice(index + 1))
        if (overlap(box, other.box)) faults.push(`"${text}" overlaps "${other.text}"`);
    });
    for (const bar of figure.querySelectorAll(".legend .scrollbar"))
      if (bar.getBoundingClientRect().height) faults.push("the legend has to be scrolled");
  }
  return faults;
}"""
