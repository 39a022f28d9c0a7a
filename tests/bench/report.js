// The results, as rows of a Markdown table.
import { getPercentile } from './measure.js';
import { PERFORMANCE_TARGETS, STARTUP_LABEL, STARTUP_RATIO_LABEL } from './targets.js';

const formatMetric = (value) => value.toFixed(value < 2 ? 2 : value < 100 ? 1 : 0);
const getMetricValues = (samples, label) => samples.map((metrics) => metrics[label]);
const getMedian = (samples, label) => getPercentile(getMetricValues(samples, label), 0.5);

export class BenchmarkReport {
  #columns;
  #emptyStart;
  #peerStartBySize = new Map();

  constructor(withPeer) {
    const titles = ['Scenario', 'Sessions', 'Measure', 'Median', 'Target', 'Runs', 'Peer', 'Peer ÷ Skein'];
    this.#columns = withPeer ? titles.length : titles.indexOf('Peer');
    this.#print(titles);
    this.#print(titles.map(() => '---'));
  }

  #print(cells) {
    console.log(`| ${Array.from({ length: this.#columns }, (_, index) => cells[index] ?? '').join(' | ')} |`);
  }

  /** A ratio is judged only if the peer was measured. */
  #formatTarget(target, median, peer, size) {
    const judge = (limit) => (Number.isNaN(limit) ? '' : median <= limit ? ' met' : ' MISSED');
    if (typeof target === 'number') return `${target}${judge(target)}`;
    const { timesPeer, timesPeerStart } = target;
    if (timesPeer) return `${timesPeer}×${judge(peer / timesPeer)}`;
    return `1/${timesPeerStart} of the peer’s start${judge(this.#peerStartBySize.get(size) / timesPeerStart)}`;
  }

  /** Each sample is the `{ label: value }` metrics of one run. */
  add(name, size, samples, peerSamples = []) {
    if (name === 'start') this.#peerStartBySize.set(size, getMedian(peerSamples, STARTUP_LABEL));
    if (name === 'start' && !size) this.#emptyStart = getMedian(samples, STARTUP_LABEL);
    else if (name === 'start' && this.#emptyStart)
      samples = samples.map((metrics) => ({
        ...metrics,
        [STARTUP_RATIO_LABEL]: metrics[STARTUP_LABEL] / this.#emptyStart
      }));

    for (const label of Object.keys(samples[0])) {
      const [median, peer] = [getMedian(samples, label), getMedian(peerSamples, label)];
      const target = PERFORMANCE_TARGETS[name]?.[label];
      this.#print([
        ...[name, size, label, formatMetric(median)],
        target === undefined ? '' : this.#formatTarget(target, median, peer, size),
        getMetricValues(samples, label).map(formatMetric).join(', '),
        ...(peer === undefined ? [] : [formatMetric(peer), median ? `${formatMetric(peer / median)}×` : ''])
      ]);
    }
  }

  fail(name, size, error) {
    console.error(error);
    this.#print([name, size, `FAILED: ${String(error).split('\n')[0].replaceAll('|', '/')}`]);
  }
}
