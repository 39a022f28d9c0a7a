import { isReservedTurn } from '$lib/model/attempt';
import { createPlaceholderTurn } from '$lib/model/repair';
import { isUnfinishedCall, type Turn, type TurnPart } from '$lib/model/turn';
import type { OpenTurn } from '$lib/model/segment';
import { loadParts, readLastStoredTurns, readStoredTurns, readTurn } from '$lib/db/sessions/turns';

/** The first batch fills the viewport. Later batches are small enough not to delay a frame. */
const FIRST_BATCH_SIZE = 12;
const LATER_BATCH_SIZE = 150;
const PAINT_DELAY_MS = 60;
const PREFETCH_TURN_COUNT = 4;

/** Cache of one session's loaded turns. A finished turn is read once, and again only after a merge. */
export class LoadedTurns {
  #bySeq = $state.raw<(Turn | undefined)[]>([]);
  /** Reads of running turns are sequential, so that an older result never replaces a newer one. */
  #refreshQueue: Promise<unknown> = Promise.resolve();
  #staleTurns = new WeakSet<Turn>();
  /** For the parts of a running turn, the number at the start that are known to be settled. */
  readonly #settledCounts = new WeakMap<TurnPart[], number>();
  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- No view reads it.
  readonly #queuedSeqs = new Set<number>();

  get(seq: number): Turn | undefined {
    return this.#bySeq[seq];
  }

  clear(): void {
    this.#bySeq = [];
  }

  add(turns: Turn[]): void {
    const next = [...this.#bySeq];
    for (const turn of turns) next[turn.seq] = turn;
    this.#bySeq = next;
  }

  /** Updates the cached copy of the open turn. */
  followOpenTurn({ segments, call: _, ...header }: OpenTurn): void {
    if (segments.partCount) void this.#refreshRunningTurn(header.session, header.seq);
    else this.add([{ ...header, parts: [] }]);
  }

  /** Reads only the parts after the cached turn's settled ones, which keep their identity and do not re-render. */
  async #refreshRunningTurn(session: number, seq: number): Promise<void> {
    if (this.#queuedSeqs.has(seq)) return;
    this.#queuedSeqs.add(seq);
    const refresh = this.#refreshQueue.then(async () => {
      this.#queuedSeqs.delete(seq);
      const cached = this.#bySeq[seq];
      const cachedParts = cached && !this.#staleTurns.has(cached) ? cached.parts : [];
      let start = this.#settledCounts.get(cachedParts) ?? 0;
      while (start < cachedParts.length && !isUnfinishedCall(cachedParts[start])) start++;
      const turn = await readTurn(session, seq, start);
      if (!turn) return;
      const parts = cachedParts.slice(0, start).concat(turn.parts);
      this.#settledCounts.set(parts, start);
      this.add([{ ...turn, parts }]);
    });
    this.#refreshQueue = refresh.catch(() => {});
    await refresh;
  }

  /** Marks every cached turn for reloading. Each stays on screen until its new copy arrives. */
  invalidate(): void {
    this.#staleTurns = new WeakSet(this.#bySeq.filter((turn) => !!turn));
  }

  /** Runs concurrently with the session read, so that both results render in the same frame. */
  async prefetchLastTurns(uuid: string): Promise<void> {
    // Errors are ignored here: `load` hits the same error and reports it.
    const turns = await readLastStoredTurns(uuid, PREFETCH_TURN_COUNT).catch(() => []);
    this.add(
      turns.filter(({ seq, status, segments }) => status !== 'running' && !segments && !this.#bySeq[seq])
    );
  }

  /**
   * Loads the uncached turns in `path`, nearest to `options.around` first. The open turn is left to `followOpenTurn`.
   */
  async load(
    session: number,
    path: number[],
    options: { around: number; open?: number; signal: AbortSignal }
  ) {
    const closedSeqs = path.filter((seq) => seq !== options.open);
    const mayHaveEnded = (turn?: Turn) => turn && (turn.status === 'running' || isReservedTurn(turn));
    for (const seq of closedSeqs)
      if (mayHaveEnded(this.#bySeq[seq])) void this.#refreshRunningTurn(session, seq);
    const isStale = (seq: number) => !this.#bySeq[seq] || this.#staleTurns.has(this.#bySeq[seq]);
    const distance = (seq: number) => Math.abs(seq - options.around);
    const missing = closedSeqs.filter(isStale).sort((a, b) => distance(a) - distance(b));

    for (
      let batchSize = FIRST_BATCH_SIZE;
      missing.length && !options.signal.aborted;
      batchSize = LATER_BATCH_SIZE
    ) {
      const seqs = missing.splice(0, batchSize).sort((a, b) => a - b);
      const seqRanges = [
        seqs.filter((seq) => seq < options.around),
        seqs.filter((seq) => seq >= options.around)
      ];
      const loadedTurns = (
        await Promise.all(seqRanges.map((seqRange) => readStoredTurns(session, seqRange)))
      ).flat();
      const missingSeqs = seqs.filter((seq) => !loadedTurns.some((turn) => turn.seq === seq));
      this.add([
        ...loadedTurns.filter(({ segments }) => !segments),
        ...missingSeqs.map((seq) => createPlaceholderTurn(session, seq, path[path.indexOf(seq) - 1]))
      ]);
      // A segmented turn can be megabytes, so each is shown before the next is read.
      const segmentedTurns = loadedTurns.filter(({ segments }) => segments);
      for (const turn of segmentedTurns.sort((a, b) => distance(a.seq) - distance(b.seq)))
        if (!options.signal.aborted && isStale(turn.seq)) this.add([await loadParts(turn)]);
      // Lets the first batch paint before the remaining turns are read.
      if (batchSize === FIRST_BATCH_SIZE && missing.length)
        await new Promise((resolve) => setTimeout(resolve, PAINT_DELAY_MS));
    }
  }
}
