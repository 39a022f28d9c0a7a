import { startApp } from '../app.js';
import {
  collectMetrics,
  importChat,
  measureLabeledCpuCost,
  measureScrollFrameMs,
  BENCHMARK_SEED
} from '../chats.js';
import { generateSession } from '../corpus/index.js';

export const HISTORY_SIZES = [100];

export async function runScenario(bench) {
  const { page } = bench;
  await startApp(bench);
  return collectMetrics([200, 2000], async (turns) => {
    await importChat(page, generateSession(BENCHMARK_SEED + turns, { turns }).turns);
    return collectMetrics(Object.entries({ wheel: 150, drag: undefined }), ([name, step]) =>
      measureLabeledCpuCost(page, `${turns} turns, ${name}`, async () => ({
        'frame, p95 ms': await measureScrollFrameMs(page, step)
      }))
    );
  });
}
