// Draws the report. Names come from transcripts, so they reach the page only as text nodes.
// All that the reader chooses is kept in the address after "#", so that Back, a reload and a copied link restore it.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const variable = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

const KINDS = {
  file: "#2f74e0", command: "#ee8a2b", tool: "#22a07a", mcp: "#b455c9", reply: "#8b87c9", output: "#5d58a8",
  prefix: "#7c8898", history: "#a1683a", summary: "#b99b6b", notice: "#c2b45c", prompt: "#d9739a",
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
const FIRST_ROWS = 12;
const LONGEST_LINK = 40; // characters of a title
const MARGIN = { l: 60, r: 8, t: 8, b: 38 };

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

const small = (text) => element("span", { className: "small" }, text);
const number = (value) => value.toLocaleString("en");
const clipped = (text) => (text.length > LONGEST_LINK ? `${text.slice(0, LONGEST_LINK).trim()}…` : text);
const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
// Swedish writes a local time as 2026-07-22 09:30, which sorts and can be typed.
const moment = (seconds) => new Date(seconds * 1000).toLocaleString("sv").slice(0, 16);

const state = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const address = (changes) => `#${new URLSearchParams(Object.entries({ ...state(), ...changes }).filter(([, value]) => value))}`;
const remember = (changes) => history.replaceState(history.state, "", address(changes));

// A link adds a step to the history. It keeps what else has been chosen by the time that it is followed.
function link(text, target) {
  const changes = { thread: "", request: "", ...target };
  const made = element("a", { href: address(changes) }, text);
  made.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    history.pushState(null, "", address(changes));
    showConversation();
    byId("conversation").focus({ preventScroll: true });
    byId("conversation").scrollIntoView();
  });
  return made;
}

// A table that can be searched and sorted. Each row has `values` to sort by, `text` to search and `cells()` to show.
function listing(id, columns, rows, remark = "") {
  const [box, table, status, more] = ["input", "table", "[role=status]", ".more"].map((part) => byId(id).querySelector(part));
  const [find, sort, all] = ["find", "sort", "all"].map((name) => `${id}-${name}`);
  const order = () => Number(state()[sort]) || -columns.length; // a column from 1, and negative for descending
  const change = (changes) => { remember(changes); show(); };
  const headers = columns.map((name, index) => {
    const first = typeof rows[0]?.values[index] === "string" ? index + 1 : -index - 1;
    const onclick = () => change({ [sort]: order() === first ? -first : first });
    return element("th", { scope: "col" }, element("button", { type: "button", onclick }, name));
  });
  const body = element("tbody");
  table.append(element("thead", {}, element("tr", {}, ...headers)), body);

  function show() {
    const { [find]: wanted = "", [all]: expanded } = state();
    const [column, direction] = [Math.abs(order()) - 1, Math.sign(order())];
    const words = wanted.toLowerCase().split(/\s+/);
    const compare = (a, b) => (typeof a === "string" ? a.localeCompare(b) : a - b);
    const matching = rows.filter((row) => words.every((word) => row.text.toLowerCase().includes(word)));
    matching.sort((a, b) => direction * compare(a.values[column], b.values[column]));
    const shown = matching.slice(0, expanded ? undefined : FIRST_ROWS);
    body.replaceChildren(...shown.map((row) => element("tr", {}, ...row.cells().map((cell) => element("td", {}, cell)))));
    headers.forEach((header, index) => { header.ariaSort = index === column ? (direction > 0 ? "ascending" : "descending") : null; });
    if (box.value !== wanted) box.value = wanted;
    status.textContent = (matching.length ? `${number(shown.length)} of ${number(matching.length)}.` : "Nothing matches.") + remark;
    more.hidden = matching.length <= FIRST_ROWS;
    more.textContent = expanded ? "Show fewer" : "Show all";
  }
  box.addEventListener("input", () => change({ [find]: box.value }));
  more.addEventListener("click", () => change({ [all]: state()[all] ? "" : "yes" }));
  return show;
}

let chart; // the one that is drawn, with its `bands` from the top down

function showConversation() {
  const wanted = state();
  const conversation = data.conversations.find(({ id }) => id === wanted.conversation) ?? data.conversations[0];
  byId("conversation").hidden = !conversation;
  if (!conversation) return;
  const { agent, project, first, last, requests, subagents, cost, kinds, charts, id } = conversation;
  const extent = counted(requests, "request") + (subagents ? `, ${counted(subagents, "subagent")}` : "");
  byId("conversation-title").textContent = data.conversations.length > 1 ? conversation.title : "Request by request";
  byId("about").textContent = `${agent} in ${project}, ${moment(first)} to ${moment(last)}, ${extent}. ${cost}${kinds.length ? ": " : ""}${kinds.join(", ")}.`;
  byId("undrawn").querySelector("code").textContent = `leadline audit ${id} --html`;
  byId("undrawn").hidden = charts.length > 0;
  byId("drawn").hidden = !charts.length;
  byId("thread").replaceChildren(...charts.map(({ thread, name }) => element("option", { value: thread }, name)));
  byId("thread").hidden = !subagents;
  chart = charts.find(({ thread }) => thread === wanted.thread) ?? charts[0];
  if (!chart) return;
  byId("thread").value = chart.thread;
  chart.bands ??= bands(chart);
  drawChart();
  const costliest = chart.cost.map((usd, index) => usd + chart.premium[index]);
  point(wanted.request ? Math.floor((wanted.request - 1) / chart.stride) : costliest.indexOf(Math.max(...costliest)));
}

function bands({ series }) {
  const taken = {};
  return [...series].reverse().map((band) => {
    if (!band.featured) return { ...band, colour: KINDS[band.kind] + PALE };
    taken[band.kind] = (taken[band.kind] ?? -1) + 1;
    return { ...band, colour: FEATURED[band.kind][taken[band.kind]] };
  });
}

// The plot is a still picture: plotly's own tooltips are cut off on a phone, and it takes a swipe for a zoom.
function drawChart() {
  const { requests: x, stride } = chart;
  const [alarm, faint, rule] = ["--alarm", "--faint", "--rule"].map(variable);
  // Each band is drawn as steps, one request wide, from its left edge to the next.
  const edges = [...x, x.at(-1) + stride].map((request) => request - stride / 2);
  const areas = [...chart.bands].reverse().map((band) => ({
    x: edges, y: [...band.tokens, band.tokens.at(-1)], stackgroup: "context", mode: "none", line: { shape: "hv" }, fillcolor: band.colour,
  }));
  const bar = (y, color) => ({ type: "bar", yaxis: "y2", x, y, marker: { color } });
  const axis = (more) => ({ gridcolor: rule, zeroline: false, rangemode: "tozero", automargin: false, ...more });
  const dotted = (at) => ({ type: "line", x0: at, x1: at, yref: "paper", y0: 0.28, y1: 1, line: { color: faint, width: 1, dash: "dot" } });
  Plotly.react("plot", [...areas, bar(chart.cost, KINDS.prefix), bar(chart.premium, alarm)], {
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: faint },
    paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)", showlegend: false, barmode: "stack",
    width: byId("chart").clientWidth, height: byId("plot").clientHeight, margin: MARGIN, bargap: x.length > 100 ? 0 : 0.2,
    xaxis: axis({
      title: { text: "request", standoff: 6 }, anchor: "y2", range: [edges[0], edges.at(-1)], showgrid: false,
      tickformat: ",d", ...(x.length < 12 && { dtick: stride }),
    }),
    yaxis: axis({ title: { text: "tokens", standoff: 6 }, domain: [0.28, 1], tickformat: "~s" }),
    yaxis2: axis({ domain: [0, 0.21], tickformat: Math.max(...chart.cost) < 0.02 ? "$.3f" : "$,.2f", nticks: 3 }),
    shapes: chart.compactions.map((request) => dotted(request - stride / 2)),
  }, { staticPlot: true });
  byId("request").max = x.length - 1;
  byId("sampling").textContent = stride > 1 ? `Every step stands for ${stride} requests.` : "";
}

function point(wanted) {
  const index = Math.max(0, Math.min(chart.requests.length - 1, wanted || 0));
  const [first, total] = [chart.requests[index], chart.bands.reduce((sum, band) => sum + band.tokens[index], 0)];
  const name = chart.stride > 1 ? `${chart.stride} requests from ${number(first)}` : `Request ${number(first)}`;
  const line = (tokens, ...label) => element("li", {}, element("span", {}, tokens), element("span", {}, ...label));
  const added = chart.added[index];
  const band = ({ tokens, name: label, colour, meaning }) => line(
    number(tokens[index]), element("i", { className: "swatch", style: `background: ${colour}` }), element("span", { title: meaning ?? "" }, label));
  byId("tooltip").replaceChildren(...[
    element("h3", {}, `${name}: ${chart.costs[index]}`, small(moment(chart.times[index]))),
    chart.misses[index] && element("p", { className: "miss" }, `Cache miss, ${chart.misses[index]}`),
    chart.compactions.includes(first) && element("p", {}, "The context was compacted before it."),
    element("h4", {}, `Added ${counted(added.reduce((sum, [tokens]) => sum + tokens, 0), "token")}`),
    element("ul", {}, ...added.map(([tokens, label]) => line(`+${number(tokens)}`, label))),
    element("h4", {}, `Sent ${counted(total, "token")}`),
    element("ul", {}, ...chart.bands.map(band)),
  ].filter(Boolean));
  const width = byId("chart").clientWidth - MARGIN.l - MARGIN.r;
  byId("cursor").style.left = `${MARGIN.l + (width * (index + 0.5)) / chart.requests.length}px`;
  byId("request").value = index;
  byId("request").ariaValueText = `${name}, ${chart.costs[index]}, added ${added.map(([tokens, label]) => `${tokens} tokens of ${label}`).join(", ")}`;
}

function pointAt({ clientX }) {
  const { left, width } = byId("chart").getBoundingClientRect();
  point(Math.floor(((clientX - left - MARGIN.l) / (width - MARGIN.l - MARGIN.r)) * chart.requests.length));
}

function saving({ title, saves, share, detail, basis, where, paste }) {
  const text = element("pre", { tabIndex: 0 }, paste);
  const copy = element("button", { type: "button", ariaLive: "polite" }, "Copy");
  copy.addEventListener("click", () => {
    getSelection().selectAllChildren(text); // which leaves it ready to copy where the clipboard is refused
    navigator.clipboard?.writeText(paste).then(() => { copy.textContent = "Copied"; }, () => {});
  });
  return element("li", {},
    element("p", { className: "cost" }, saves, small(share)),
    element("div", {}, element("h3", {}, title), element("p", {}, detail), element("p", { className: "small" }, basis)),
    paste && element("div", {}, element("div", { className: "heading" }, small(where), copy), text));
}

function finding(theme) {
  const row = ({ cost, detail, call, link: target }) => {
    const conversation = target && data.conversations.find(({ id }) => id === target.conversation);
    const place = data.conversations.length > 1 ? conversation && `${clipped(conversation.title)}, ${moment(conversation.first)}` : "Show in the chart";
    return element("div", { className: "case small" }, element("span", {}, cost),
      element("span", {}, `${detail}. `, conversation && link(place, target)), call && element("code", {}, call));
  };
  return element("li", {},
    element("p", { className: "cost" }, theme.cost, small(theme.share)),
    element("div", {}, element("h3", {}, theme.title, small(theme.times)), element("p", {}, theme.advice)),
    element("div", {}, ...theme.cases.map(row), theme.rest && row(theme.rest)));
}

function kind({ kind: key, name, meaning, usd, cost, share }) {
  return element("li", {},
    element("div", { className: "heading" }, element("span", {}, name, " ", small(meaning)), element("span", {}, small(share), " ", cost)),
    element("i", { style: `background: ${KINDS[key]}; width: ${(100 * usd) / (data.kinds[0].usd || 1)}%` }));
}

function conversationRow(conversation) {
  const { id, title, agent, project, first, last, requests, usd, cost } = conversation;
  return {
    values: [title, project, first, requests, usd],
    text: [title, project, agent, id, moment(first), moment(last)].join(" "),
    cells: () => [element("span", {}, link(title, { conversation: id }), small(`${agent}, ${id}`)), project, moment(first), number(requests), cost],
  };
}

byId("title").textContent = data.title;
byId("extent").textContent = data.extent;
byId("figures").append(...data.figures.map(([amount, share, label]) =>
  element("div", {}, element("dt", { className: "small" }, label), element("dd", {}, amount, small(share)))));
byId("figures").after(...data.warnings.map((warning) => element("p", { className: "warning" }, warning)));
byId("advice-heading").textContent = data.adviceHeading;
byId("advised").append(...data.savings.map(saving));
byId("overlap").hidden = !data.savings.length;
byId("declined").hidden = !data.declined.length;
byId("declined").firstChild.textContent = `Weighed, and not advised: ${counted(data.declined.length, "change")}`;
byId("declined").lastChild.append(...data.declined.map((text) => element("li", {}, text)));
byId("periods").hidden = !data.periods.rows.length;
byId("periods").querySelector("table").append(...[data.periods.columns, ...data.periods.rows].map((cells, row) =>
  element("tr", {}, ...cells.map((cell) => element(row ? "td" : "th", {}, cell)))));
byId("kinds").append(...data.kinds.map(kind));
byId("guess").textContent = data.guess;
const [worthwhile, trifles] = [true, false].map((worth) => data.themes.filter((theme) => theme.worthFixing === worth));
byId("findings").append(...(worthwhile.length ? worthwhile.map(finding) : ["Nothing here is worth fixing."]));
byId("trifles").hidden = !trifles.length;
byId("trifles").firstChild.textContent = `Not worth fixing: ${counted(trifles.length, "kind")}`;
byId("trifles").lastChild.append(...trifles.map(finding));
byId("conversations").hidden = byId("to-list").hidden = data.conversations.length < 2;
byId("notes").append(...data.notes.map((note) => element("p", {}, note)));
byId("licence").textContent = data.licence;

const cut = data.sourceCount > data.sources.length ? ` These are the costliest of ${number(data.sourceCount)}; --csv has all.` : "";
const sources = data.sources.map(({ cells, values }) => ({ values, text: cells[0], cells: () => cells }));
const views = [
  listing("sources", ["Name", "Loads", "Tokens", "Entering", "Carried", "Total"], sources, cut),
  listing("conversations", ["Title", "Project", "Started", "Requests", "Total"], data.conversations.map(conversationRow)),
  showConversation,
];
const showAll = () => views.forEach((show) => show());
const keepRequest = () => remember({ request: chart.requests[byId("request").value] });
const redraw = () => { if (chart) { drawChart(); point(Number(byId("request").value)); } };

byId("to-list").addEventListener("click", () => byId("conversations").querySelector("input").focus());
byId("thread").addEventListener("change", () => { remember({ thread: byId("thread").value, request: "" }); showConversation(); });
byId("request").addEventListener("input", () => point(Number(byId("request").value)));
byId("request").addEventListener("change", keepRequest);
byId("chart").addEventListener("pointermove", pointAt);
byId("chart").addEventListener("click", (event) => { pointAt(event); keepRequest(); });
addEventListener("popstate", showAll);
addEventListener("resize", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
showAll();
