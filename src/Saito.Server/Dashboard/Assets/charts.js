import { one, setText, showLost } from "./dom.js";

/**
 * @typedef {{ time: string, channel: string, min: number, mean: number, max: number }} Bucket
 * @type {{ student: number, now: number, from: number | null, to: number | null, zone: string,
 *   phases: { name: string, from: number }[] }}
 */
const view = JSON.parse(one("#charts").dataset.view ?? "");

/** @type {{ title: string, minTickInterval: number, channels: Record<string, string> }[]} */
const panels = [
  { title: "Heart rate, bpm", minTickInterval: 10, channels: { hr: "Heart rate" } },
  { title: "Temperature, °C", minTickInterval: 1, channels: { core_temp: "Core", skin_temp: "Skin" } },
  { title: "Blood pressure, mmHg", minTickInterval: 20, channels: { bp_sys: "Systolic", bp_dia: "Diastolic" } },
  { title: "Oxygen, %", minTickInterval: 5, channels: { spo2: "Oxygen" } },
];
const liveMilliseconds = 600_000;
const bucketsPerChart = 300;
const route = `/api/students/${view.student}`;
const styles = getComputedStyle(document.body);
const textColor = styles.getPropertyValue("--bs-body-color");
const gridColor = styles.getPropertyValue("--bs-border-color");
const lineColor = styles.getPropertyValue("--accent");
const formatTime = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium", timeZone: view.zone }).format;
const chart = echarts.init(one("#charts"));
const mat = echarts.init(one("#mat"));

// The tablet's clock may be wrong, so now is taken from the server's.
const clockError = Date.now() - view.now;
/** @type {[number, number] | null} */
let zoom = null;
let newestRequest = 0;
let zoomTimer = 0;

/** @returns {[number, number]} */
function fullRange() {
  const end = view.to ?? Date.now() - clockError;
  return [view.from ?? end - liveMilliseconds, end];
}

/** @param {string} url */
async function get(url) {
  const response = await fetch(url);
  if (response.status === 401) location.reload();
  if (!response.ok) throw new Error((await response.json()).detail);
  return response.json();
}

/**
 * Each bucket's lowest and highest value, so that a brief peak is never averaged away. The line breaks where the
 * signal was lost.
 * @param {Bucket[]} buckets
 * @param {number} width
 */
function trace(buckets, width) {
  const times = buckets.map((bucket) => Date.parse(bucket.time));
  const steps = times
    .slice(1)
    .map((t, i) => t - times[i])
    .sort((a, b) => a - b);
  const medianStep = steps[Math.floor(steps.length / 2)] ?? width;
  const longestStep = Math.max(10_000, 3 * medianStep);
  const points = [];
  for (const [i, bucket] of buckets.entries()) {
    if (i > 0 && times[i] - times[i - 1] > longestStep) points.push([times[i] - 1, null]);
    points.push([times[i], bucket.min]);
    if (bucket.max > bucket.min) points.push([times[i] + width / 2, bucket.max]);
  }
  return points;
}

async function load() {
  const requestNumber = ++newestRequest;
  const [min, max] = fullRange();
  const [from, to] = zoom ?? [min, max];
  const width = Math.max(10, Math.ceil((to - from) / bucketsPerChart));
  const range = `from=${new Date(from).toISOString()}&to=${new Date(to).toISOString()}`;
  const channels = panels.flatMap((panel) => Object.keys(panel.channels));
  const channelQuery = channels.map((channel) => `&channel=${channel}`).join("");
  /** @type {Bucket[]} */
  const buckets = await get(`${route}/readings?${range}&bucket=${width}ms${channelQuery}`);
  if (requestNumber !== newestRequest) return;
  buckets.sort((a, b) => (a.time < b.time ? -1 : 1));
  const series = channels.map((channel) => {
    const own = buckets.filter((bucket) => bucket.channel === channel);
    return { id: channel, data: trace(own, width), showSymbol: own.length < 30 };
  });
  chart.setOption({ xAxis: panels.map(() => ({ min, max })), series });
  setText(one("#summary"), summarize(buckets, from, to));
  one("#download").setAttribute("href", `${route}/readings?format=csv&${range}`);
}

/**
 * @param {Bucket[]} buckets
 * @param {number} from
 * @param {number} to
 */
function summarize(buckets, from, to) {
  if (buckets.length === 0) {
    return "There are no readings in this time. Check that the student had a device, or choose another lesson.";
  }

  const sentences = [`${formatTime(from)} to ${formatTime(to)}.`];
  const rates = buckets.filter((bucket) => bucket.channel === "hr");
  if (rates.length > 0) {
    const lowest = Math.min(...rates.map((bucket) => bucket.min));
    const highest = Math.max(...rates.map((bucket) => bucket.max));
    sentences.push(`Heart rate from ${lowest.toFixed(0)} to ${highest.toFixed(0)} bpm.`);
  }
  sentences.push("Pinch, scroll or drag the bar below to zoom.");
  return sentences.join(" ");
}

/** @param {number | null} at */
async function loadMat(at) {
  /** @type {{ time: string | null, grid: (number | null)[][] | null }} */
  const frame = await get(`${route}/mat${at === null ? "" : `?at=${new Date(at).toISOString()}`}`);
  one("#mat").hidden = !frame.grid;
  const note = frame.time
    ? `At ${formatTime(Date.parse(frame.time))}. A stronger colour is more pressure.`
    : "There is no frame from a mat at this time.";
  setText(one("#mat-note"), `${note} Tap a chart to see the mat then.`);
  if (!frame.grid) return;
  const cells = frame.grid.flatMap((row, y) => row.flatMap((value, x) => (value === null ? [] : [[x, y, value]])));
  const axis = (/** @type {unknown[]} */ cellsAlong) => ({
    type: "category",
    show: false,
    data: [...cellsAlong.keys()],
  });
  one("#mat").style.aspectRatio = `${frame.grid[0].length} / ${frame.grid.length}`;
  mat.resize();
  mat.setOption({
    animation: false,
    grid: { left: 0, right: 0, top: 0, bottom: 0 },
    xAxis: axis(frame.grid[0]),
    yAxis: { ...axis(frame.grid), inverse: true },
    visualMap: {
      show: false,
      min: 0,
      max: cells.reduce((most, cell) => Math.max(most, cell[2]), 1),
      inRange: { color: [lineColor], colorAlpha: [0.06, 1] },
    },
    series: [{ type: "heatmap", progressive: 0, silent: true, data: cells }],
  });
}

/** @param {Promise<unknown>} work */
async function showingErrors(work) {
  try {
    await work;
    showLost(false);
  } catch (error) {
    // fetch throws a TypeError when the network fails.
    if (error instanceof TypeError) showLost(true);
    else setText(one("#summary"), /** @type {Error} */ (error).message);
  }
}

const phaseMarkers = (/** @type {boolean} */ withNames) => ({
  silent: true,
  symbol: "none",
  lineStyle: { color: textColor, opacity: 0.4 },
  label: { show: withNames, position: "insideEndBottom", formatter: "{b}", color: textColor, opacity: 1, fontSize: 11 },
  data: view.phases.map((phase) => ({ name: phase.name, xAxis: phase.from })),
});
const allAxes = [...panels.keys()];
chart.setOption({
  animation: false,
  textStyle: { color: textColor },
  tooltip: {
    trigger: "axis",
    renderMode: "richText",
    valueFormatter: (/** @type {number} */ value) => value?.toFixed(1),
  },
  axisPointer: { label: { formatter: (/** @type {any} */ point) => formatTime(point.value) } },
  grid: panels.map((_, i) => ({
    left: 44,
    right: 64,
    top: i === 0 ? "5%" : `${20 + i * 19}%`,
    height: i === 0 ? "25%" : "10%",
  })),
  xAxis: panels.map((_, i) => ({
    type: "time",
    gridIndex: i,
    splitNumber: 4,
    axisLabel: { formatter: formatTime, hideOverlap: true, color: textColor },
  })),
  yAxis: panels.map((panel, i) => ({
    gridIndex: i,
    name: panel.title,
    nameGap: 10,
    nameTextStyle: { align: "left", fontWeight: "bold", color: textColor },
    scale: true,
    minInterval: panel.minTickInterval,
    splitNumber: i === 0 ? 4 : 2,
    axisLabel: { color: textColor },
    splitLine: { lineStyle: { color: gridColor } },
  })),
  dataZoom: [
    { type: "inside", xAxisIndex: allAxes, filterMode: "none" },
    { type: "slider", xAxisIndex: allAxes, filterMode: "none", showDetail: false, showDataShadow: false, bottom: 8 },
  ],
  series: panels.flatMap((panel, i) =>
    Object.entries(panel.channels).map(([channel, name], n, all) => ({
      id: channel,
      name,
      type: "line",
      xAxisIndex: i,
      yAxisIndex: i,
      color: lineColor,
      symbol: "circle",
      symbolSize: 3,
      lineStyle: { width: 1.5 },
      endLabel: { show: all.length > 1, formatter: "{a}", color: textColor },
      markLine: n === 0 ? phaseMarkers(i === 0) : undefined,
    })),
  ),
});

/** @type {number | null} */
let matAt = view.to === null ? null : (view.from ?? 0);
chart.on("datazoom", () => {
  const { startValue, endValue, start, end } = /** @type {any} */ (chart.getOption()).dataZoom[0];
  zoom = start === 0 && end === 100 ? null : [startValue, endValue];
  clearTimeout(zoomTimer);
  zoomTimer = setTimeout(() => showingErrors(load()), 150);
});
chart.getZr().on("click", (event) => {
  matAt = chart.convertFromPixel({ xAxisIndex: 0 }, event.offsetX);
  showingErrors(loadMat(matAt));
});
one("#whole").addEventListener("click", () => {
  if (view.to === null) matAt = null;
  chart.dispatchAction({ type: "dataZoom", start: 0, end: 100 });
});
addEventListener("resize", () => [chart, mat].forEach((each) => each.resize()));

async function update() {
  await showingErrors(Promise.all([zoom ? null : load(), loadMat(matAt)]));
  if (view.to === null) setTimeout(update, 2000);
}

update();
