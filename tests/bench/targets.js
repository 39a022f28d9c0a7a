// The scenarios that run by default, and each metric's target. See docs/performance.md.
// A number is an upper bound. `timesPeer` is how many times smaller than the peer's figure the metric must be, and
// `timesPeerStart` the same against the peer's start time.

/** A history of this size takes minutes to seed, so it is measured only on request. */
export const LARGE_HISTORY_SESSION_COUNT = 100_000;

export const STARTUP_LABEL = 'to a usable list and composer, ms';
export const STARTUP_RATIO_LABEL = 'times an empty start';
const FRAME_MS = 17;

const STREAM_TARGETS = {
  'last text to paint, ms': 50,
  'main-thread CPU, ms': { timesPeer: 6 },
  'whole browser’s CPU, ms': { timesPeer: 4 },
  'longest task over 50 ms': 0
};
const SANDBOX_TARGETS = {
  'warm shell command adds, ms': 100,
  'first Python, times bare Pyodide': 1.3,
  'later Python, ms': 300,
  'longest task over 50 ms': 0
};
const TYPING_TARGETS = { 'key to paint, median ms': FRAME_MS };
const SEARCH_TARGETS = { 'key to results, median ms': { timesPeerStart: 200 } };
const OPEN_TARGETS = { 'click to last answer, ms': { timesPeer: 300 } };

export const PERFORMANCE_TARGETS = {
  start: {
    [STARTUP_LABEL]: { timesPeer: 18 },
    'page heap, MB': { timesPeer: 26 },
    [STARTUP_RATIO_LABEL]: 1.3
  },
  search: SEARCH_TARGETS,
  'search-questions': SEARCH_TARGETS,
  'open-long': OPEN_TARGETS,
  'stream-short': STREAM_TARGETS,
  'stream-long': STREAM_TARGETS,
  'stream-floor': {},
  type: TYPING_TARGETS,
  'type-while-streaming': TYPING_TARGETS,
  'type-while-comparing': TYPING_TARGETS,
  'script-size': {
    'needed by the first screen, KB gzipped': 160,
    'loaded by the time it is usable, KB gzipped': 160
  },
  'import-floor': {},
  'import-export': {},
  'export-all': {},
  sandbox: Object.fromEntries(
    [100, 20_000].flatMap((fileCount) =>
      Object.entries(SANDBOX_TARGETS).map(([label, limit]) => [`${fileCount} files: ${label}`, limit])
    )
  ),
  sync: {
    'uploaded for one turn, KB': 20,
    'requests for an idle poll': 1,
    'new device: newest sessions, ms': 5000,
    'new device ÷ import': 1.5
  },
  extract: {
    '10-page PDF: longest task over 50 ms': 0,
    '600-page PDF: longest task over 50 ms': 0,
    '100,000-row sheet: longest task over 50 ms': 0
  }
};
