// Estimates what replaying turns on a model costs.
import { sumBy } from 'es-toolkit';
import { estimateCost } from '$lib/core/cost/calculate';
import { sumCosts } from '$lib/core/cost/turnCost';
import { estimateTokens, getUsedTokens, measureContext } from '$lib/core/tokens';
import type { ModelInfo, ProviderConfig } from '$lib/model/provider';
import { joinTextParts } from '$lib/model/turn';
import type { TokenCounts } from '$lib/model/usage';
import { readReplayContext } from '$lib/db/runs/context';
import type { OriginalTurn } from '$lib/db/runs/replay';
import { loadParts } from '$lib/db/sessions/turns';
import { formatCostTotals } from '../cost/format';
import { loadPrice } from '../cost/prices';
import { trialText } from './text';

/** Skein's own system prompt, which is not part of the stored conversation. */
const SYSTEM_PROMPT_TOKENS = 100;

export interface TrialEstimate {
  /** The turns that fit the model's context window. */
  originals: OriginalTurn[];
  headline: string;
  details: string;
}

const countsCache = new WeakMap<OriginalTurn, { model: ModelInfo; counts: TokenCounts }>();

async function estimateCounts(original: OriginalTurn, model: ModelInfo): Promise<TokenCounts> {
  const cached = countsCache.get(original);
  if (cached?.model === model) return cached.counts;
  const turn = await loadParts(original.turn);
  const context = await readReplayContext(original, { ...turn, parts: [], usage: undefined });
  const systemTokens =
    SYSTEM_PROMPT_TOKENS + estimateTokens([turn.standingInstructions, turn.instructions].join(''));
  const counts = {
    input: getUsedTokens(measureContext(context, model)) + systemTokens,
    output: estimateTokens(joinTextParts(turn.parts))
  };
  countsCache.set(original, { model, counts });
  return counts;
}

export async function estimateTrial(
  candidates: OriginalTurn[],
  { provider, model }: { provider: ProviderConfig; model: ModelInfo },
  signal?: AbortSignal
): Promise<TrialEstimate> {
  const price = await loadPrice({ provider: provider.id, id: model.id });
  const requests: (TokenCounts & { original: OriginalTurn })[] = [];
  // One at a time, so that each long conversation is measured in a task of its own.
  for (const original of candidates) {
    if (signal?.aborted) break;
    const counts = await estimateCounts(original, model);
    if (counts.input <= model.contextLength || model.contextSource === 'assumed')
      requests.push({ ...counts, original });
  }
  const totals = sumCosts(requests.map(({ input, output }) => estimateCost(price, { input, output })));
  const sumTokens = (field: 'input' | 'output') => sumBy(requests, (counts) => counts[field]);
  const skippedCount = candidates.length - requests.length;
  return {
    originals: requests.map(({ original }) => original),
    headline: trialText.estimate(formatCostTotals(totals)),
    details: [
      requests.length && trialText.estimateDetails(sumTokens('input'), sumTokens('output'), provider.name),
      skippedCount && trialText.tooLong(skippedCount)
    ]
      .filter(Boolean)
      .join(' ')
  };
}
