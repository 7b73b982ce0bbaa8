"use strict";
// What all of the page's scripts share. Users' text reaches the page only as text nodes.

const byId = (id) => document.getElementById(id);
const formatCount = (count) => count.toLocaleString("en");
const starters = []; // each script adds a function of the page's data, and they run in turn

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function unpacked(id) {
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

addEventListener("DOMContentLoaded", async () => {
  const data = await unpacked("data").json();
  for (const start of starters) await start(data);
  document.body.dataset.ready = "";
});
