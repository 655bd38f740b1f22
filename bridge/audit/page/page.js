// Draws the report. Names come from transcripts, so they reach the page only as text nodes or through `plain`.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const variable = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

const KINDS = {
  file: "#2f74e0", command: "#ee8a2b", tool: "#22a07a", mcp: "#b455c9", reply: "#8b87c9", output: "#5d58a8",
  prefix: "#7c8898", history: "#a1988a", summary: "#b99b6b", notice: "#c2b45c", prompt: "#d9739a",
  aside: "#5f9ea8", unexplained: "#6b4a3a",
};
// A source with a band of its own gets a colour of its kind's family.
const FEATURED = {
  file: ["#1d4fb8", "#19a7c9", "#4a86f0", "#0f6f86", "#7a5cf0"],
  command: ["#e06c0c", "#f2b51d", "#a84a12", "#f58a68", "#8a6a10"],
  tool: ["#15835f", "#5fbf4a", "#0b5a45", "#8fb81f", "#3fcfa0"],
  mcp: ["#9a32b3", "#e060c8", "#66207a", "#c98ae8", "#b0307a"],
};
const PALE = "70"; // an alpha channel
const FIRST_ROWS = 10;
const CONFIG = { displayModeBar: false, responsive: true };

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function patch(colour, width = "") {
  const made = element("i");
  Object.assign(made.style, { background: colour, width });
  return made;
}

// plotly reads a few HTML tags in its labels.
const plain = (text) => text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const ending = (text, length) => (text.length > length ? `…${text.slice(1 - length)}` : text);
const small = (text) => element("span", { className: "small" }, text);

function layout(settings) {
  return {
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: variable("--faint") },
    hoverlabel: { bgcolor: variable("--card"), bordercolor: variable("--rule"), font: { color: variable("--ink") } },
    paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)", showlegend: false, barmode: "stack",
    ...settings,
  };
}

function bands(context) {
  const taken = {};
  return [...context.series].reverse().map((series) => {
    if (!series.featured) return { ...series, colour: KINDS[series.kind] + PALE };
    taken[series.kind] = (taken[series.kind] ?? -1) + 1;
    return { ...series, name: ending(series.name, 48), colour: FEATURED[series.kind][taken[series.kind]] };
  });
}

function drawContext() {
  const context = data.contexts[byId("choice").value];
  const topDown = bands(context);
  const x = context.requests;
  const [alarm, faint, rule] = ["--alarm", "--faint", "--rule"].map(variable);
  const missed = context.misses.some(Boolean) ? [{ name: "cache miss", colour: alarm }] : [];
  byId("legend").replaceChildren(...[...topDown, ...missed].map((band) => element("li", {}, patch(band.colour), band.name)));
  byId("sampling").textContent = context.stride > 1 ? `Every step stands for ${context.stride} requests.` : "";

  // Each band is drawn as steps, one request wide, from its left edge to the next.
  const edges = [...x, x.at(-1) + context.stride].map((request) => request - context.stride / 2);
  const areas = [...topDown].reverse().map((band) => ({
    x: edges, y: [...band.tokens, band.tokens.at(-1)], stackgroup: "context", mode: "none",
    line: { shape: "hv" }, fillcolor: band.colour, hoverinfo: "skip",
  }));
  const totals = x.map((_, index) => topDown.reduce((sum, band) => sum + band.tokens[index], 0));
  const text = x.map((_, index) => tooltip(context, topDown, index, totals[index]));
  const hover = { x, text, hoverinfo: "text", textposition: "none", hoverlabel: { align: "left" } };
  const bar = { type: "bar", yaxis: "y2", x, hoverinfo: "skip" };
  const traces = [
    ...areas,
    { ...hover, y: totals, mode: "markers", marker: { opacity: 0 } },
    { ...bar, ...hover, y: context.cost, marker: { color: KINDS.prefix } },
    { ...bar, y: context.premium, marker: { color: alarm } },
  ];
  const axis = (title, more) => ({ title: { text: title, standoff: 8 }, gridcolor: rule, zeroline: false, fixedrange: true, rangemode: "tozero", ...more });
  const marks = context.compactions.map((request) => ({ x: request - context.stride / 2, yref: "paper" }));
  Plotly.react("context", traces, layout({
    margin: { l: 64, r: 4, t: 18, b: 38 }, hovermode: "x", bargap: x.length > 200 ? 0 : 0.2,
    xaxis: {
      title: { text: "request", standoff: 6 }, anchor: "y2", range: [edges[0], edges.at(-1)], showgrid: false, zeroline: false,
      tickformat: ",d", ...(x.length < 12 && { dtick: context.stride }),
    },
    yaxis: axis("tokens", { domain: [0.28, 1], tickformat: "~s" }),
    yaxis2: axis("dollars", { domain: [0, 0.21], tickformat: Math.max(...context.cost) < 0.02 ? "$.3f" : "$,.2f", nticks: 3 }),
    shapes: marks.map(({ x, yref }) => ({ type: "line", x0: x, x1: x, yref, y0: 0.28, y1: 1, line: { color: faint, width: 1, dash: "dot" } })),
    annotations: marks.length > 8 ? [] : marks.map((mark) => ({ ...mark, y: 1, yanchor: "bottom", text: "compaction", showarrow: false })),
  }), CONFIG);
}

function tooltip(context, topDown, index, total) {
  const when = context.times[index] ? ` · ${new Date(context.times[index] * 1000).toLocaleString()}` : "";
  const lines = topDown.filter((band) => band.tokens[index]).map((band) =>
    `<span style="color:${band.colour.slice(0, 7)}">■</span> ${band.tokens[index].toLocaleString("en")}  ${plain(band.name)}`);
  return [
    `<b>Request ${context.requests[index]}</b>${when}`,
    `${total.toLocaleString("en")} tokens, ${plain(context.costs[index])}`,
    ...(context.misses[index] ? [`Cache miss, ${plain(context.misses[index])}`] : []),
    ...lines,
  ].join("<br>");
}

function drawKinds() {
  const kinds = [...data.kinds].reverse();
  const most = Math.max(...kinds.map((kind) => kind.entering + kind.carried)) || 1;
  const part = (field, alpha) => ({
    type: "bar", orientation: "h", y: kinds.map((kind) => kind.name), x: kinds.map((kind) => kind[field]),
    marker: { color: kinds.map((kind) => KINDS[kind.kind] + alpha) },
    hovertext: kinds.map((kind) => plain(kind.detail)), hoverinfo: "text",
  });
  byId("kinds").style.height = `${28 * kinds.length + 8}px`;
  Plotly.react("kinds", [part("entering", ""), part("carried", PALE)], layout({
    margin: { l: 112, r: 0, t: 4, b: 4 }, bargap: 0.35,
    xaxis: { visible: false, fixedrange: true, range: [0, most * 1.6] },
    yaxis: { fixedrange: true, ticksuffix: "  ", tickfont: { color: variable("--ink") } },
    annotations: kinds.map((kind) => ({
      x: kind.entering + kind.carried, y: kind.name, text: plain(kind.label), xanchor: "left", xshift: 3, showarrow: false,
    })),
  }), CONFIG);
}

let expanded = false;
function listSources() {
  const wanted = byId("filter").value.toLowerCase();
  const matching = data.sources.filter((source) => source.name.toLowerCase().includes(wanted));
  const most = Math.max(...data.sources.map((source) => source.entering + source.carried)) || 1;
  byId("sources").replaceChildren(...matching.slice(0, expanded ? undefined : FIRST_ROWS).map((source) => {
    const bar = [source.entering, source.carried].map((usd) => patch(KINDS[source.kind], `${(100 * usd) / most}%`));
    return element("tr", {},
      element("td", { title: source.name }, element("bdi", { dir: "ltr" }, source.name)),
      element("td", {}, element("div", { className: "bar" }, ...bar)),
      ...source.cells.map((cell) => element("td", {}, cell)));
  }));
  const cut = data.sourceCount > data.sources.length ? ` (--csv has all ${data.sourceCount.toLocaleString("en")})` : "";
  byId("more").hidden = matching.length <= FIRST_ROWS;
  byId("more").textContent = expanded ? "Show fewer" : `Show ${matching.length.toLocaleString("en")}${cut}`;
}

function finding(theme) {
  const cases = theme.cases.slice(0, theme.worthFixing ? undefined : 1).map((each) =>
    element("div", { className: "case small" }, element("span", {}, each.cost), element("span", {}, each.detail),
      ...(each.call ? [element("code", { title: each.call }, each.call)] : [])));
  return element("li", { className: theme.worthFixing ? "" : "trifle" },
    element("p", { className: "cost" }, theme.cost, small(theme.share)),
    element("div", {}, element("h3", {}, theme.title, small(theme.times)), element("p", {}, theme.advice)),
    element("div", {}, ...cases));
}

function draw() {
  if (data.contexts.length) drawContext();
  drawKinds();
}

byId("title").textContent = data.title;
byId("extent").textContent = data.extent;
byId("figures").append(...data.figures.map(([amount, share, label]) =>
  element("div", {}, element("dt", { className: "small" }, label), element("dd", {}, amount, element("span", {}, share)))));
byId("choice").append(...data.contexts.map((context, value) => element("option", { value }, context.name)));
byId("choice").hidden = data.contexts.length < 2;
byId("growth").hidden = !data.contexts.length;
byId("guess").textContent = data.guess;
byId("findings").append(...(data.themes.length ? data.themes.map(finding) : ["Nothing here is worth fixing."]));
byId("notes").append(...data.notes.map((note) => element("p", {}, note)));
byId("licence").textContent = data.licence;

byId("choice").addEventListener("change", drawContext);
byId("filter").addEventListener("input", listSources);
byId("more").addEventListener("click", () => { expanded = !expanded; listSources(); });
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
listSources();
draw();
