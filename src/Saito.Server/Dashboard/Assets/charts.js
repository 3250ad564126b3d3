import { one, say, showLost } from "./dom.js";

/**
 * @typedef {{ time: string, channel: string, min: number, mean: number, max: number }} Bucket
 * @type {{ student: number, now: number, from: number | null, to: number | null, zone: string, phases: { name: string, from: number }[] }}
 */
const view = JSON.parse(one("#charts").dataset.view ?? "");

/** @type {{ title: string, least: number, channels: Record<string, string> }[]} */
const panels = [
  { title: "Heart rate, bpm", least: 10, channels: { hr: "Heart rate" } },
  { title: "Temperature, °C", least: 1, channels: { core_temp: "Core", skin_temp: "Skin" } },
  { title: "Blood pressure, mmHg", least: 20, channels: { bp_sys: "Systolic", bp_dia: "Diastolic" } },
  { title: "Oxygen, %", least: 5, channels: { spo2: "Oxygen" } },
];
const liveMilliseconds = 600_000;
const points = 300;
const route = `/api/students/${view.student}`;
const styles = getComputedStyle(document.body);
const [ink, faint, line] = ["--bs-body-color", "--bs-border-color", "--accent"].map((name) =>
  styles.getPropertyValue(name),
);
const time = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium", timeZone: view.zone }).format;
const chart = echarts.init(one("#charts"));
const mat = echarts.init(one("#mat"));

// The tablet's clock may be wrong, so now is the server's.
const clockError = Date.now() - view.now;
/** @type {[number, number] | null} */
let zoom = null;
let newest = 0;
let settling = 0;

/** @returns {[number, number]} */
function whole() {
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
 * Each bucket's lowest and highest value, so that a brief peak is never averaged away, with a break where the signal was lost.
 * @param {Bucket[]} buckets
 * @param {number} width
 */
function trace(buckets, width) {
  const times = buckets.map((bucket) => Date.parse(bucket.time));
  const steps = times
    .slice(1)
    .map((t, i) => t - times[i])
    .sort((a, b) => a - b);
  const gap = Math.max(10_000, 3 * (steps[steps.length >> 1] ?? width));
  return buckets.flatMap((bucket, i) => [
    ...(times[i] - times[i - 1] > gap ? [[times[i] - 1, null]] : []),
    [times[i], bucket.min],
    ...(bucket.max > bucket.min ? [[times[i] + width / 2, bucket.max]] : []),
  ]);
}

async function load() {
  const turn = ++newest;
  const [min, max] = whole();
  const [from, to] = zoom ?? [min, max];
  const width = Math.max(10, Math.ceil((to - from) / points));
  const range = `from=${new Date(from).toISOString()}&to=${new Date(to).toISOString()}`;
  const channels = panels
    .flatMap((panel) => Object.keys(panel.channels))
    .map((channel) => `&channel=${channel}`)
    .join("");
  /** @type {Bucket[]} */
  const buckets = await get(`${route}/readings?${range}&bucket=${width}ms${channels}`);
  if (turn !== newest) return;
  buckets.sort((a, b) => (a.time < b.time ? -1 : 1));
  const of = (/** @type {string} */ channel) => buckets.filter((bucket) => bucket.channel === channel);
  chart.setOption({
    xAxis: panels.map(() => ({ min, max })),
    series: panels.flatMap((panel) =>
      Object.keys(panel.channels).map((channel) => ({
        id: channel,
        data: trace(of(channel), width),
        showSymbol: of(channel).length < 30,
      })),
    ),
  });
  const rates = of("hr");
  const rate = rates.length
    ? ` Heart rate from ${Math.min(...rates.map((b) => b.min)).toFixed(0)} to ${Math.max(...rates.map((b) => b.max)).toFixed(0)} bpm.`
    : "";
  say(
    one("#summary"),
    buckets.length
      ? `${time(from)} to ${time(to)}.${rate} Pinch, scroll or drag the bar below to zoom.`
      : "There are no readings in this time. Check that the student had a device, or choose another lesson.",
  );
  one("#download").setAttribute("href", `${route}/readings?format=csv&${range}`);
}

/** @param {number | null} at */
async function loadMat(at) {
  /** @type {{ time: string | null, grid: (number | null)[][] | null }} */
  const frame = await get(`${route}/mat${at === null ? "" : `?at=${new Date(at).toISOString()}`}`);
  one("#mat").hidden = !frame.grid;
  say(
    one("#mat-note"),
    `${frame.time ? `At ${time(Date.parse(frame.time))}. A stronger colour is more pressure.` : "There is no picture from a mat at this time."} Tap a chart to see the mat then.`,
  );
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
      inRange: { color: [line], colorAlpha: [0.06, 1] },
    },
    series: [{ type: "heatmap", progressive: 0, silent: true, data: cells }],
  });
}

/** @param {Promise<unknown>} work */
const report = (work) =>
  work.then(
    () => showLost(false),
    (/** @type {Error} */ error) => (error instanceof TypeError ? showLost(true) : say(one("#summary"), error.message)),
  );

const phaseLines = (/** @type {boolean} */ named) => ({
  silent: true,
  symbol: "none",
  lineStyle: { color: ink, opacity: 0.4 },
  label: { show: named, position: "insideEndBottom", formatter: "{b}", color: ink, opacity: 1, fontSize: 11 },
  data: view.phases.map((phase) => ({ name: phase.name, xAxis: phase.from })),
});
const allAxes = [...panels.keys()];
chart.setOption({
  animation: false,
  textStyle: { color: ink },
  tooltip: {
    trigger: "axis",
    renderMode: "richText",
    valueFormatter: (/** @type {number} */ value) => value?.toFixed(1),
  },
  axisPointer: { label: { formatter: (/** @type {any} */ point) => time(point.value) } },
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
    axisLabel: { formatter: time, hideOverlap: true, color: ink },
  })),
  yAxis: panels.map((panel, i) => ({
    gridIndex: i,
    name: panel.title,
    nameGap: 10,
    nameTextStyle: { align: "left", fontWeight: "bold", color: ink },
    scale: true,
    minInterval: panel.least,
    splitNumber: i === 0 ? 4 : 2,
    axisLabel: { color: ink },
    splitLine: { lineStyle: { color: faint } },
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
      color: line,
      symbol: "circle",
      symbolSize: 3,
      lineStyle: { width: 1.5 },
      endLabel: { show: all.length > 1, formatter: "{a}", color: ink },
      markLine: n === 0 ? phaseLines(i === 0) : undefined,
    })),
  ),
});

/** @type {number | null} */
let matAt = view.to === null ? null : (view.from ?? 0);
chart.on("datazoom", () => {
  const { startValue, endValue, start, end } = /** @type {any} */ (chart.getOption()).dataZoom[0];
  zoom = start === 0 && end === 100 ? null : [startValue, endValue];
  clearTimeout(settling);
  settling = setTimeout(() => report(load()), 150);
});
chart
  .getZr()
  .on("click", (event) => void report(loadMat((matAt = chart.convertFromPixel({ xAxisIndex: 0 }, event.offsetX)))));
one("#whole").addEventListener("click", () => {
  matAt = view.to === null ? null : matAt;
  chart.dispatchAction({ type: "dataZoom", start: 0, end: 100 });
});
addEventListener("resize", () => [chart, mat].forEach((each) => each.resize()));

async function update() {
  await report(Promise.all([zoom ? null : load(), loadMat(matAt)]));
  if (view.to === null) setTimeout(update, 2000);
}

update();
