import MessageSquare from '@lucide/svelte/icons/message-square';
import Search from '@lucide/svelte/icons/search';
import { searchSessions } from '$lib/workers/searchClient';
import { formatDate } from '../i18n/format';
import type { QuickPickChoice } from '../kit/choice';
import { revealTurn } from '../search/reveal';
import { searchText } from '../search/text';
import { workbenchLayout } from '../workbench/layout.svelte';
import { workbenchText } from '../workbench/text';
import { openSession } from '../workbench/navigation';
import { focusSessionSearch } from '../workbench/searchSessions';
import { surface } from '../workbench/surface';

const MAX_SESSION_RESULTS = 8;

/** Returns the top matches for `query` across all workspaces, plus a choice that opens the full search results. */
export async function searchSessionChoices(query: string): Promise<QuickPickChoice[]> {
  const { sessions, total, behind } = await searchSessions(query, { limit: MAX_SESSION_RESULTS, hits: 1 });
  const choices = sessions.map(({ uuid, title, activeAt, isPartial, hits: [hit] }) => ({
    label: title.join(''),
    description: hit?.snippet.join(''),
    hint: (isPartial ? `${searchText.partial} · ` : '') + formatDate(activeAt, { dateStyle: 'medium' }),
    icon: MessageSquare,
    async run() {
      await openSession(uuid);
      if (hit)
        await revealTurn(workbenchLayout.getChatModel(uuid), { ...hit, text: hit.location ? hit.text : '' });
    }
  }));
  if (surface === 'window' || !(total || behind)) return choices;
  const description = behind ? workbenchText.stillIndexing : undefined;
  return [
    ...choices,
    { label: workbenchText.allMatches, description, icon: Search, run: () => focusSessionSearch(query) }
  ];
}
