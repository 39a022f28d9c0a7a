import { existsSync, readdirSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { PERFORMANCE_TARGETS } from './targets.js';

const scenarioNames = readdirSync(new URL('scenarios', import.meta.url)).map((file) =>
  file.replace(/\.js$/, '')
);

const USAGE = `Usage: npm run bench -- [scenario...] [options]

With no scenario named, those that have a target run.

  --all               every scenario
  --large             also the history of 100,000 sessions, where a scenario has it
  --tidy              first wait, up to an hour, for the browser to compact the large history
  --size <sessions>   this history in place of each scenario's own; may be repeated
  --runs <count>      runs for each median (3; 1 for recall)
  --data <file>       the LoCoMo-format file that recall needs
  --peer <address>    also measure llama.cpp's UI, served at this address
  --peer-runs <count> runs for each of the peer's medians (1)
  --throttle <times>  slow the page's CPU
  --trace             save a DevTools trace in the temporary folder

Scenarios: ${scenarioNames.join(', ')}`;

function exitWithUsage(errorMessage) {
  console.log(errorMessage ? `${errorMessage}\n\n${USAGE}` : USAGE);
  process.exit(errorMessage ? 1 : 0);
}

function parseNumberOption(option, text, min, isValid = Number.isInteger) {
  if (!text.trim() || !isValid(Number(text)) || text < min)
    throw new Error(`--${option} takes a number from ${min} up, not “${text}”.`);
  return Number(text);
}

function parseOptions() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      all: { type: 'boolean' },
      large: { type: 'boolean' },
      tidy: { type: 'boolean' },
      size: { type: 'string', multiple: true },
      runs: { type: 'string' },
      data: { type: 'string' },
      peer: { type: 'string' },
      'peer-runs': { type: 'string', default: '1' },
      throttle: { type: 'string', default: '1' },
      trace: { type: 'boolean' },
      help: { type: 'boolean' }
    }
  });
  if (values.help) exitWithUsage();
  const unknown = positionals.find((name) => !scenarioNames.includes(name));
  if (unknown) throw new Error(`There is no scenario “${unknown}”.`);
  if (values.peer !== undefined && !/^http:\/\/./.test(values.peer))
    throw new Error('--peer takes an address such as http://127.0.0.1:8080.');
  if (positionals.includes('recall') && !values.data) throw new Error('recall needs --data <file>.');
  if (values.data && !existsSync(values.data)) throw new Error(`There is no file “${values.data}”.`);
  return {
    ...values,
    names: values.all
      ? scenarioNames.filter((name) => name !== 'recall' || values.data)
      : positionals.length
        ? positionals
        : Object.keys(PERFORMANCE_TARGETS),
    sizes: values.size?.map((size) => parseNumberOption('size', size, 0)),
    runs: values.runs === undefined ? undefined : parseNumberOption('runs', values.runs, 1),
    peerRuns: parseNumberOption('peer-runs', values['peer-runs'], 1),
    throttle: parseNumberOption('throttle', values.throttle, 1, Number.isFinite)
  };
}

export function readBenchmarkOptions() {
  try {
    return parseOptions();
  } catch (error) {
    exitWithUsage(error.message);
  }
}
