async function unpackedData() {
  const text = atob(byId("data").textContent);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

unpackedData().then(async (data) => {
  for (const place of document.querySelectorAll("[data-figure]")) {
    await draw(place, data.figures[place.dataset.figure]);
    await new Promise((resolve) => setTimeout(resolve)); // lets the browser show it
  }
  if (byId("sentences")) await new Explorer(data.explorer).start();
  keepFiguresFitted();
  document.body.dataset.ready = "";
});
