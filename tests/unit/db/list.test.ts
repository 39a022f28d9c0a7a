import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SESSION_STATUSES, SESSION_TARGETS } from '$lib/model/session';
import { getAgeMs } from '$lib/core/timeGroups';
import {
  readSessionCounts,
  readSessionList,
  readMatchingSessionIds,
  readRecentSessions,
  readSessionSources
} from '$lib/db/sessions/list';
import { db } from '$lib/db/schema/database';
import { createSession } from '$lib/db/sessions/sessions';
import { clearDatabase } from '../../support/database';

const SOURCES = ['skein', 'vscode', 'vs'];
const workspace = fc.constantFrom('', 'a', 'ab');
const modelId = fc.constantFrom('small', 'large');
const timestampArbitrary = fc.integer({ min: -2, max: 8 });
const sessionFieldsArbitrary = fc.record({
  workspace,
  modelId: fc.option(modelId, { nil: undefined }),
  shelf: fc.constantFrom('pinned', 'active', 'active', 'archived'),
  status: fc.constantFrom(...SESSION_STATUSES),
  target: fc.constantFrom(...SESSION_TARGETS),
  source: fc.constantFrom(...SOURCES),
  unread: fc.constantFrom(0, 1),
  activeAt: timestampArbitrary
});
const createSubsetArbitrary = (values) => fc.subarray([...values], { minLength: 1 });
const createOptionalArbitrary = (value) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: 2 }, { arbitrary: value, weight: 1 });
const filters = fc.record({
  status: createOptionalArbitrary(createSubsetArbitrary(SESSION_STATUSES)),
  target: createOptionalArbitrary(createSubsetArbitrary(SESSION_TARGETS)),
  source: createOptionalArbitrary(createSubsetArbitrary(SOURCES)),
  unread: createOptionalArbitrary(fc.boolean()),
  archived: createOptionalArbitrary(fc.boolean()),
  time: createOptionalArbitrary(fc.record({ from: timestampArbitrary, to: timestampArbitrary })),
  modelId: createOptionalArbitrary(modelId),
  workspace: createOptionalArbitrary(workspace)
});

const matchesTestFilter = (session, filter) =>
  (session.shelf === 'archived') === !!filter.archived &&
  ['status', 'target', 'source'].every((field) => filter[field]?.includes(session[field]) ?? true) &&
  ['modelId', 'workspace'].every(
    (field) => filter[field] === undefined || filter[field] === session[field]
  ) &&
  (!filter.unread || session.unread) &&
  (!filter.time || (session.activeAt >= filter.time.from && session.activeAt < filter.time.to));

const compareNewestFirst = (a, b) => b.activeAt - a.activeAt || b.id - a.id;
const getIds = (sessions) => sessions.map(({ id }) => id);

test('every query equals a plain filter and sort', async () => {
  const property = fc.property(
    fc.array(sessionFieldsArbitrary, { maxLength: 40, size: 'max' }),
    fc.array(filters, { minLength: 6, maxLength: 6 }),
    fc.integer({ min: 1, max: 15 }),
    fc.integer({ min: 1, max: 5 }),
    async (seeds, filters, limit, tailLimit) => {
      await clearDatabase();
      await Promise.all(seeds.map((seed, at) => createSession({ uuid: `${at}`, title: '', ...seed }, 0)));
      const all = (await db.sessions.toArray()).sort(compareNewestFirst);
      for (const filter of filters) {
        const expectedIds = getIds(
          all
            .filter((session) => matchesTestFilter(session, filter))
            .sort((a, b) => +(b.shelf === 'pinned') - +(a.shelf === 'pinned'))
        );
        const page = await readSessionList({ filter, limit, today: 0, firstWeekday: 1 });
        expect(page.rows.flatMap((row) => row.session?.id ?? [])).toEqual(expectedIds.slice(0, limit));
        expect(page).toMatchObject({ hasMore: expectedIds.length > limit, hasHistory: all.length > 0 });
        const { rows, tailIndex } = await readSessionList({
          filter,
          limit,
          tailLimit,
          today: 0,
          firstWeekday: 1
        });
        expect(new Set(rows.map(({ key }) => key)).size).toBe(rows.length);
        expect(
          [rows.slice(0, tailIndex), rows.slice(tailIndex ?? Infinity)].map((run) =>
            run.flatMap((row) => row.session?.id ?? [])
          )
        ).toEqual(
          tailIndex ? [expectedIds.slice(0, limit), expectedIds.slice(-tailLimit)] : [expectedIds, []]
        );
        expect((await readMatchingSessionIds(filter)).sort()).toEqual(expectedIds.sort());
      }
      expect(await readRecentSessions(limit)).toEqual(
        all.filter(({ shelf }) => shelf !== 'archived').slice(0, limit)
      );
      expect(await readSessionSources()).toEqual([...new Set(all.map(({ source }) => source))].sort());
      expect(await readSessionCounts()).toEqual({
        unread: all.filter(({ unread }) => unread).length,
        running: all.filter(({ status }) => status === 'running').length,
        needsInput: all.filter(({ status }) => status === 'needsInput').length
      });
    }
  );
  await fc.assert(property, { seed: 4, numRuns: 40 });
});

test('an age counts calendar days once it is not today', () => {
  const at = (day, hour) => new Date(2026, 2, day, hour).getTime();
  const getAgeHours = (time) => getAgeMs(time, at(10, 1)) / 3_600_000;
  expect([at(10, 0), at(9, 23), at(9, 0), at(8, 23)].map(getAgeHours)).toEqual([1, 24, 24, 48]);
});

test('a session dated after today is listed last, in a group of its own', async () => {
  const today = Date.now();
  const timestamps = { future: today + 400 * 86_400_000, old: 0, current: today };
  const ids = [];
  for (const [uuid, time] of Object.entries(timestamps))
    ids.push(await createSession({ uuid, title: uuid }, time));
  const readLabels = async (filter, limit) =>
    (await readSessionList({ filter, limit, today, firstWeekday: 1 })).rows.map(
      (row) => row.session?.title ?? row.heading
    );

  for (const filter of [{}, { status: ['done'] }, { counted: { label: '', ids } }]) {
    expect(await readLabels(filter, 9)).toEqual([
      'today',
      'current',
      expect.any(Number),
      'old',
      'future',
      'future'
    ]);
    expect(await readLabels(filter, 1)).toEqual(['today', 'current']);
  }
  expect((await readRecentSessions(2)).map(({ title }) => title)).toEqual(['current', 'old']);
});
