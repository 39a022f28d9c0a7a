<script lang="ts">
  import type { CostTotals } from '$lib/core/cost/turnCost';
  import type { InsightsOverview } from '$lib/core/insights/overview';
  import { formatCostTotals, formatUsd } from '../cost/format';
  import { costText } from '../cost/text';
  import { formatDate, formatNumber } from '../i18n/format';
  import { isTouchScreen } from '../kit/touch';
  import { sessionListFilter } from '../sessions/filter.svelte';
  import { getSourceDisplayName } from '../sessions/sourceName';
  import { focusSessionSearch } from '../workbench/searchSessions';
  import { getWorkspaceName } from '../workspaces/current.svelte';
  import { workspacesText as workspaces } from '../workspaces/text';
  import {
    formatCompactNumber,
    formatTokenTotal,
    getMeasureValue,
    type ChartBar,
    type ChartMeasure
  } from './bars';
  import Columns from './Columns.svelte';
  import Figures from './Figures.svelte';
  import { formatPeriod } from './formatPeriod';
  import Shares from './Shares.svelte';
  import { insightsText } from './text';

  interface Props {
    overview: InsightsOverview;
    /** Display name of the period that `overview` covers. */
    period: string;
    measure: ChartMeasure;
    tables: boolean;
  }
  let { overview, period, measure, tables }: Props = $props();
  const { total, unit } = $derived(overview);

  const LABEL_FORMATTERS = {
    model: (id: string) => id || insightsText.unknownModel,
    workspace: (id: string) => getWorkspaceName(id) ?? workspaces.none,
    source: getSourceDisplayName
  };
  const DATE_FORMATS = {
    day: { weekday: 'short', year: 'numeric', month: 'short', day: 'numeric' },
    week: { dateStyle: 'medium' },
    month: { year: 'numeric', month: 'short' },
    year: { year: 'numeric' }
  } as const;

  const spans = $derived(
    overview.spans.map((span) => ({
      ...span,
      label: formatPeriod(span, DATE_FORMATS[unit]),
      tick: formatDate(span.from, unit === 'day' ? { month: 'short', day: 'numeric' } : DATE_FORMATS[unit])
    }))
  );

  /** The API equivalent has a card of its own, and unknown costs are counted below the amount. */
  const formatSpending = (cost: CostTotals) =>
    cost.unknownCount && !cost.paidCount
      ? '–'
      : formatCostTotals({ ...cost, equivalentCount: 0, unknownCount: 0 });

  async function showSessions({ sessions }: ChartBar, label: string) {
    sessionListFilter.reset();
    sessionListFilter.set({ counted: { label, ids: sessions } });
    await focusSessionSearch('');
    // The search call focused the search box. Blur it, or the on-screen keyboard would cover the list.
    if (isTouchScreen()) (document.activeElement as HTMLElement | null)?.blur();
  }
  const showSpanSessions = (bar: ChartBar) => showSessions(bar, bar.label);
  const showShareSessions = (bar: ChartBar) => showSessions(bar, `${bar.label} · ${period}`);
</script>

{#snippet statCard(label: string, value: string, note?: string)}
  <div class="card">
    <dt class="muted">{label}</dt>
    <dd class="value">{value}</dd>
    {#if note}<dd class="muted"><small>{note}</small></dd>{/if}
  </div>
{/snippet}

<dl>
  {@render statCard(insightsText.measures.sessions, formatNumber(total.sessions.length))}
  {@render statCard(insightsText.measures.turns, formatNumber(total.turns))}
  {@render statCard(
    insightsText.measures.tokens,
    formatTokenTotal(total),
    total.estimated ? insightsText.ofWhich(formatCompactNumber(total.estimated)) : ''
  )}
  {@render statCard(insightsText.activeDays, formatNumber(overview.activeDays))}
  {@render statCard(
    insightsText.measures.cost,
    formatSpending(total.cost),
    total.cost.unknownCount ? costText.unknownCount(total.cost.unknownCount) : ''
  )}
  {#if total.cost.equivalentCount}
    {@render statCard(
      insightsText.equivalent,
      formatUsd(total.cost.equivalentUsd),
      insightsText.equivalentHint
    )}
  {/if}
</dl>

<section class="card" aria-label={insightsText.activity[unit]}>
  <h2>{insightsText.activity[unit]}</h2>
  {#if tables}
    <Figures
      label={insightsText.activity[unit]}
      column={insightsText.columns.span}
      bars={spans.toReversed()}
      onpick={showSpanSessions}
    />
  {:else}
    <Columns label={insightsText.activity[unit]} bars={spans} {measure} onpick={showSpanSessions} />
  {/if}
</section>

<div class={['shares', { tables }]}>
  {#each ['model', 'workspace', 'source'] as const as kind (kind)}
    {const bars = $derived(
      overview[kind]
        .map((share) => ({ ...share, label: LABEL_FORMATTERS[kind](share.key) }))
        .sort((a, b) => getMeasureValue(b, measure) - getMeasureValue(a, measure) || b.tokens - a.tokens)
    )}
    <section class="card" aria-label={insightsText.by[kind]}>
      <h2>{insightsText.by[kind]}</h2>
      {#if tables}
        <Figures
          label={insightsText.by[kind]}
          column={insightsText.columns[kind]}
          {bars}
          onpick={showShareSessions}
        />
      {:else}
        <Shares {bars} {measure} onpick={showShareSessions} />
      {/if}
    </section>
  {/each}
</div>

{#if measure === 'cost'}
  <p class="muted"><small>{insightsText.costNote}</small></p>
{:else if total.estimated}<p class="muted"><small>{insightsText.estimateNote}</small></p>{/if}

<style>
  dl,
  .shares {
    display: flex;
    flex-wrap: wrap;
    gap: 12px;
    margin: 0;
  }
  dl > * {
    flex: 1 1 136px;
  }
  .shares > * {
    flex: 1 1 340px;
  }
  .tables > * {
    flex-basis: 100%;
  }
  .card {
    min-width: 0;
    padding: 12px 16px;
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
  }
  dd {
    margin: 0;
  }
  .value {
    font-size: 22px;
    font-weight: 600;
    overflow-wrap: anywhere;
  }
  h2 {
    margin-bottom: 6px;
    font-size: 14px;
  }
</style>
