import { isAttemptId } from '$lib/model/attempt';
import type { OpenTurn } from '$lib/model/segment';
import type { LiveResponseRow, WaitState } from '$lib/model/session';
import type { TurnPart } from '$lib/model/turn';
import { commitStep, saveLiveResponse, type StepProgress } from '$lib/db/runs/run';
import type { RunnerEnvironment } from './environment';
import { retryWriteUntilSuccess } from './retryWrite';
import { createThrottle } from '$lib/core/throttle';

/** Including one animation frame, the latest text is rendered within 50 ms of a pause in the stream. */
const PUBLISH_INTERVAL_MS = 34;
/** A fast stream is published 20 times per second, because each paint takes several milliseconds. */
const BURST_PUBLISH_INTERVAL_MS = 50;
/** The attempts of a comparison are rendered in rotation, so more frequent updates would not be shown. */
const ATTEMPT_PUBLISH_INTERVAL_MS = 120;
/** The maximum span of streamed output that a crash can lose. */
const SAVE_INTERVAL_MS = 400;

/** A streaming response: published to windows frequently, saved every `SAVE_INTERVAL_MS`, and committed once. */
export class LiveResponse {
  readonly #live: LiveResponseRow;
  #saveFailed = false;
  #isUnsaved = false;
  readonly #throttledPublish: ReturnType<typeof createThrottle>;
  readonly #throttledSave = createThrottle(() => void this.#save(), SAVE_INTERVAL_MS);

  constructor(
    private readonly turn: OpenTurn,
    private readonly env: RunnerEnvironment,
    resumed: Partial<LiveResponseRow> = {}
  ) {
    this.#live = {
      session: turn.session,
      seq: turn.seq,
      offset: turn.segments.partCount,
      parts: [],
      ...resumed
    };
    const publish = () => env.publish(this.#live);
    this.#throttledPublish = isAttemptId(turn.session)
      ? createThrottle(publish, ATTEMPT_PUBLISH_INTERVAL_MS)
      : createThrottle(publish, PUBLISH_INTERVAL_MS, BURST_PUBLISH_INTERVAL_MS);
    this.#throttledSave.request();
  }

  get parts(): TurnPart[] {
    return this.#live.parts;
  }

  setParts(parts: TurnPart[], cursor?: LiveResponseRow['cursor']): void {
    this.#update({ parts, cursor, wait: undefined });
  }

  wait(wait: WaitState | undefined): void {
    this.#update({ wait });
  }

  /** Stops publishing and saves the live row so that a later step can resume from it. */
  async suspend(): Promise<void> {
    this.#throttledPublish.cancel();
    this.#throttledSave.cancel();
    this.#live.wait = undefined;
    this.env.publish(this.#live);
    await retryWriteUntilSuccess(() => saveLiveResponse(this.#live), this.env);
    this.#reportSaveState(false);
  }

  async commit(progress: StepProgress): Promise<void> {
    this.#throttledPublish.cancel();
    this.#throttledSave.cancel();
    const publish = (wait?: WaitState) => this.env.publish({ ...this.#live, wait });
    publish();
    await retryWriteUntilSuccess(
      () => commitStep(this.turn, progress, this.env.clock.now()),
      this.env,
      (message) => {
        publish({ kind: 'unsaved', message });
        this.#reportSaveState(true);
      }
    );
    this.#reportSaveState(false);
  }

  #reportSaveState(isUnsaved: boolean): void {
    if (isUnsaved || this.#isUnsaved)
      this.env.emitEvent({ kind: 'saveState', session: this.turn.session, isUnsaved });
    this.#isUnsaved = isUnsaved;
  }

  #update(changes: Partial<LiveResponseRow>): void {
    Object.assign(this.#live, changes);
    this.#throttledPublish.request();
    this.#throttledSave.request();
  }

  async #save(): Promise<void> {
    try {
      await saveLiveResponse(this.#live);
      this.#reportSaveState(false);
      // Republish: a window opened since the last token has only the previously saved text.
      this.#throttledPublish.request();
    } catch (error) {
      if (!this.#saveFailed) this.env.emitEvent({ kind: 'failure', message: String(error) });
      this.#saveFailed = true;
      this.#reportSaveState(this.#live.parts.length > 0);
    }
  }
}
