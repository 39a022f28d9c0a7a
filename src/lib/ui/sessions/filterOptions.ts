import { SESSION_STATUSES, SESSION_TARGETS } from '$lib/model/session';
import type { MenuAction } from '../kit/menu';
import { sessionListFilter } from './filter.svelte';
import { getSourceDisplayName } from './sourceName';
import { sessionsText } from './text';

function createValueToggles<Value extends string>(
  field: 'status' | 'target' | 'source',
  values: readonly Value[],
  getLabel: (value: Value) => string
): MenuAction[] {
  const selectedValues: string[] = sessionListFilter.current[field] ?? [];
  return values.map((value) => {
    const checked = selectedValues.includes(value);
    const next = checked ? selectedValues.filter((other) => other !== value) : [...selectedValues, value];
    return { label: getLabel(value), checked, run: () => sessionListFilter.set({ [field]: next }) };
  });
}

function createFlagToggle(field: 'unread' | 'archived', label: string): MenuAction {
  const checked = !!sessionListFilter.current[field];
  return { label, checked, run: () => sessionListFilter.set({ [field]: !checked }) };
}

/** Returns all filter toggles, for the filter menu and the filter chips. */
export const getFilterOptions = (storedSources: string[] = []) => ({
  flags: [
    createFlagToggle('unread', sessionsText.unread),
    createFlagToggle('archived', sessionsText.archived)
  ],
  status: createValueToggles('status', SESSION_STATUSES, (status) => sessionsText.status[status]),
  target: createValueToggles('target', SESSION_TARGETS, (target) => sessionsText.targets[target]),
  source: createValueToggles(
    'source',
    [...new Set([...storedSources, ...(sessionListFilter.current.source ?? [])])],
    getSourceDisplayName
  )
});
