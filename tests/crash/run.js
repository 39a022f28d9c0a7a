// Usage: npm run crash -- [--kills 100] [--seed N] [--only startSync,startImport]
import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { createRequire } from 'node:module';
import { parseArgs } from 'node:util';

const { kills, seed, only } = parseArgs({
  options: {
    kills: { type: 'string', default: '100' },
    only: { type: 'string' },
    seed: { type: 'string', default: String(randomInt(1, 1e6)) }
  }
}).values;
if (![kills, seed].every((value) => /^[1-9]\d*$/.test(value)))
  throw new Error('--kills and --seed take whole numbers above 0.');

console.log(`${kills} kills, seed ${seed}`);
const playwright = createRequire(import.meta.url).resolve('@playwright/test/cli');
const env = { ...process.env, CRASH_KILLS: kills, CRASH_SEED: seed, CRASH_ONLY: only };
const command = [playwright, 'test', 'crash.spec', '--output', 'test-results/crash'];
process.exitCode = spawnSync(process.execPath, command, { stdio: 'inherit', env }).status ?? 1;
