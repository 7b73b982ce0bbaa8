// A chapter unfolds on a click, for a link to it, and on paper.

function unfoldLinked(hash) {
  const chapter = byId(hash.slice(1));
  if (chapter?.matches("details")) chapter.open = true;
}

starters.push(() => {
  let foldedBeforePrint = null;
  addEventListener("toggle", () => foldedBeforePrint || drawAll(), true);
  for (const link of document.querySelectorAll("a[href^='#']")) link.addEventListener("click", () => unfoldLinked(link.hash));
  unfoldLinked(location.hash);
  drawAll();

  addEventListener("beforeprint", () => {
    foldedBeforePrint ??= document.querySelectorAll(":is(.chapter, .unfolds):not([open])");
    for (const part of foldedBeforePrint) part.open = true;
    drawAll(true);
  });
  addEventListener("afterprint", () => {
    for (const part of foldedBeforePrint ?? []) part.open = false;
    foldedBeforePrint = null;
    drawAll();
  });
});
