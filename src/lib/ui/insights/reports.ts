// The reports as Markdown, in the user's language.
import { getDayStart } from '$lib/core/calendar';
import {
  getSessionLink,
  STANDUP_CATEGORIES,
  type StandupEntry,
  type StandupReport
} from '$lib/core/insights/standup';
import { TIP_PERIOD_DAYS, type UsageTip, type TipTopic } from '$lib/core/insights/tips';
import type { SearchResults, SessionSearchResult } from '$lib/search/results';
import { formatDate, formatNumber } from '../i18n/format';
import { getSourceDisplayName } from '../sessions/sourceName';
import { workspacesText as workspaces } from '../workspaces/text';
import { formatInlineCode, escapeMarkdownText } from '$lib/core/escapeMarkdown';
import { joinParagraphs } from '$lib/core/drafts';
import { formatPeriod } from './formatPeriod';
import { insightReportText } from './reportText';
import { insightTipText as tipText } from './tipText';

const MAX_LISTED_FILES = 3;
const WEEKDAY_DATE_FORMAT = { weekday: 'short', year: 'numeric', month: 'short', day: 'numeric' } as const;

const formatDay = (time: number) => formatDate(time, { dateStyle: 'medium' });
const formatSessionLink = (title: string, uuid: string, seq?: number) =>
  `[${escapeMarkdownText(title.trim() || insightReportText.untitled)}](${getSessionLink(uuid, seq)})`;

function formatStandupEntry({
  title,
  uuid,
  seq,
  source,
  reason,
  turns,
  outcome,
  files
}: StandupEntry): string {
  const details = [
    formatSessionLink(title, uuid, seq),
    reason && `**${insightReportText.reasons[reason]}**`,
    turns > 0 && insightReportText.turns(turns),
    source !== 'skein' && escapeMarkdownText(getSourceDisplayName(source))
  ];
  const overflowSuffix =
    files.length > MAX_LISTED_FILES ? ` ${insightReportText.moreFiles(files.length - MAX_LISTED_FILES)}` : '';
  const changedFilesLine =
    files.length > 0 &&
    insightReportText.files +
      files.slice(0, MAX_LISTED_FILES).map(formatInlineCode).join(', ') +
      overflowSuffix;
  // Two trailing spaces are a hard line break in every Markdown dialect.
  return (
    '- ' +
    [details.filter(Boolean).join(' · '), escapeMarkdownText(outcome), changedFilesLine]
      .filter(Boolean)
      .join('  \n  ')
  );
}

function formatEntriesByWorkspace(entries: StandupEntry[], showHeadings: boolean): string[] {
  const names = [...new Set(entries.map(({ workspace }) => workspace))].sort();
  return names.map((name) =>
    joinParagraphs(
      showHeadings && `#### ${escapeMarkdownText(name ?? workspaces.none)}`,
      entries
        .filter(({ workspace }) => workspace === name)
        .map(formatStandupEntry)
        .join('\n')
    )
  );
}

export function formatStandupMarkdown({ period, entries, sessions, turns }: StandupReport): string {
  const wholeDays = period.from === getDayStart(period.from);
  const periodLabel = wholeDays
    ? formatPeriod(period, WEEKDAY_DATE_FORMAT)
    : insightReportText.since(formatDate(period.from));
  const showHeadings = entries.some(({ workspace }) => workspace !== undefined);
  const sections = STANDUP_CATEGORIES.flatMap((category) => {
    const categoryEntries = entries.filter((entry) => entry.standing === category);
    return categoryEntries.length
      ? [
          `### ${insightReportText.standings[category]}`,
          ...formatEntriesByWorkspace(categoryEntries, showHeadings)
        ]
      : [];
  });
  return joinParagraphs(
    `## ${insightReportText.standupTitle(periodLabel)}`,
    sessions ? insightReportText.totals(sessions, turns) : insightReportText.nothingDone,
    ...sections,
    sessions > entries.length && insightReportText.onlyLatest(entries.length)
  );
}

function formatTipMarkdown(tip: UsageTip): string {
  const [heading, advice] = tipText.tips[tip.kind]({
    ...tip,
    subject:
      tip.kind === 'repeatedPrompt' || tip.kind === 'longSession'
        ? escapeMarkdownText(tip.subject)
        : formatInlineCode(tip.subject),
    amount: (tip.estimated ? tipText.estimated : tipText.counted)(formatNumber(tip.tokens))
  });
  const evidence = tip.evidence.map(
    ({ title, uuid, seq, at }) => `- ${formatSessionLink(title, uuid, seq)} · ${formatDay(at)}`
  );
  return joinParagraphs(`### ${heading}`, advice, evidence.join('\n'));
}

export const formatTipsMarkdown = (
  topic: TipTopic,
  { tips, turns }: { tips: UsageTip[]; turns: number }
): string =>
  joinParagraphs(
    `## ${insightReportText.tipsTitle[topic]}`,
    turns ? tipText.basis(turns, TIP_PERIOD_DAYS) : tipText.noTurns(TIP_PERIOD_DAYS),
    ...tips.map(formatTipMarkdown),
    turns > 0 && tips.length < 3 && (tips.length ? tipText.noMore : tipText.none)
  );

function formatSearchResult({ uuid, title, activeAt, hits }: SessionSearchResult): string {
  const lines = hits.map(({ seq, snippet }) => {
    const text = escapeMarkdownText(snippet.join('').trim());
    return `  - [${insightReportText.turn(seq + 1)}](${getSessionLink(uuid, seq)}) · ${text}`;
  });
  return [`- **${formatSessionLink(title.join(''), uuid)}** · ${formatDay(activeAt)}`, ...lines].join('\n');
}

export const formatSearchMarkdown = (query: string, { sessions, total, behind }: SearchResults): string =>
  joinParagraphs(
    total
      ? insightReportText.matches(total, escapeMarkdownText(query))
      : insightReportText.noMatches(escapeMarkdownText(query)),
    sessions.map(formatSearchResult).join('\n'),
    total > sessions.length && insightReportText.onlyBest(sessions.length),
    behind > 0 && insightReportText.behind(behind)
  );
