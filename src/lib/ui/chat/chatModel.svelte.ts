import { getAbortSignal, untrack } from 'svelte';
import { acceptsAttachment } from '$lib/core/attachments';
import type { MatchLocation } from '$lib/core/find';
import { pickChatOptions, type ChatOptions } from '$lib/model/options';
import type { ModelRef } from '$lib/model/provider';
import { NO_WORKSPACE, type Session } from '$lib/model/session';
import { getPathFromRoot } from '$lib/model/tree';
import type { Turn, UserMessage } from '$lib/model/turn';
import { submitUserMessage, type SendMode } from '$lib/db/runs/messages';
import { saveLastModel } from '$lib/db/settings/providers';
import { readChatState } from '$lib/db/sessions/sessions';
import { LiveQuery } from '../kit/liveQuery.svelte';
import type { JumpTargetKind } from '../transcript/jump';
import { currentWorkspace, getWorkspaceName } from '../workspaces/current.svelte';
import { DraftModel } from './draft.svelte';
import { resolveUsableModel } from './models';
import { LoadedTurns } from './turns.svelte';

export interface FindRequest {
  query: string;
  /** `seq` of the turn where the search starts. */
  seq?: number;
  /** The match to select in that turn. Defaults to the first. */
  location?: MatchLocation;
}

const NO_OPTIONS: ChatOptions = {};

/** View model for one chat. It holds no authoritative state: the runner owns runs, and storage owns the data. */
export class ChatModel {
  readonly uuid: string;
  readonly draft: DraftModel;
  readonly turns = new LoadedTurns();
  /** Assigned by the composer while it is mounted. */
  focusInput = () => {};
  /** Requests focus for the composer as soon as it is mounted. */
  focusRequested = $state(false);
  /** Assigned by the transcript while it is mounted. */
  jumpToLandmark: (landmark: JumpTargetKind, step: 1 | -1) => unknown = () => {};
  find = $state.raw<FindRequest>();
  /** True until the transcript's first paint. The turns' actions wait for it, as they take a seventh of the render. */
  isOpening = $state(false);

  readonly #stored = new LiveQuery(() => readChatState(this.uuid), undefined);
  readonly #state = $derived(typeof this.#stored.current === 'object' ? this.#stored.current : undefined);

  readonly loaded = $derived(this.#stored.loaded);
  readonly deleted = $derived(this.#stored.current === 'deleted');
  readonly session = $derived(this.#state?.session);
  readonly open = $derived(this.#state?.open);
  readonly pending = $derived(this.#state?.pending ?? []);
  readonly busy = $derived(this.session?.status === 'running' || this.session?.status === 'needsInput');
  readonly #head = $derived(
    this.session &&
      !this.session.isTrial &&
      `${this.session.id} ${this.session.head} ${this.session.revision}`
  );
  /**
   * The seqs of the visible branch. Recomputed only when `id` or `head` changes, so array identity is stable during
   * a running turn. A trial has none, so that no command shows its answers.
   */
  readonly path = $derived(
    this.#head ? untrack(() => getPathFromRoot(this.session!.parents, this.session!.head)) : []
  );
  /** The turns of the visible branch, or `undefined` until all of them have loaded. */
  readonly branch = $derived.by(() => {
    const turns = this.path.map((seq) => this.turns.get(seq));
    return turns.every((turn): turn is Turn => turn !== undefined) ? turns : undefined;
  });
  readonly target = $derived.by(() => (this.session ?? this.draft.current).target ?? 'local');
  /** Separate from `model`, so that a keystroke does not create a new `model` and re-measure the context. */
  readonly #draftModel = $derived.by(() => this.draft.current.model);
  readonly model = $derived.by(() => resolveUsableModel(this.target, this.#draftModel, this.session?.model));
  readonly agent = $derived.by(() =>
    this.target === 'cloud' ? undefined : (this.draft.current.agent ?? this.session?.agent)
  );
  /** The options that the user set for this chat, without the model's defaults. A cloud task takes none. */
  readonly options = $derived.by(
    () => (this.target !== 'cloud' && (this.draft.current.options ?? this.session?.options)) || NO_OPTIONS
  );

  #chosenWorkspace = $state<string>();
  /** The workspace assigned to the session when the first message is sent. */
  readonly workspace = $derived.by(() => {
    const workspace = this.#chosenWorkspace;
    const exists = workspace === NO_WORKSPACE || getWorkspaceName(workspace) !== undefined;
    return (exists ? workspace : currentWorkspace.id) ?? NO_WORKSPACE;
  });

  /** The first draft attachment that the selected model does not support. */
  readonly unreadableFile = $derived.by(() =>
    this.draft.current.attachments.find(
      (file) => file.hash && this.model && !acceptsAttachment(this.model.model, file)
    )
  );

  constructor(uuid: string) {
    this.uuid = uuid;
    this.draft = new DraftModel(uuid);
    void this.turns.prefetchLastTurns(uuid);
    this.#chosenWorkspace = sessionStorage.getItem(`workspace:${uuid}`) ?? undefined;
  }

  /**
   * Overrides the current workspace for a new chat. Stored in `sessionStorage` instead of the draft, because other
   * windows would not display it.
   */
  selectWorkspace(workspace: string | undefined): void {
    this.#chosenWorkspace = workspace;
    if (workspace === undefined) sessionStorage.removeItem(`workspace:${this.uuid}`);
    else sessionStorage.setItem(`workspace:${this.uuid}`, workspace);
  }

  #loadedRevision: number | undefined;

  /** Loads the turns in `path`. The view that renders this chat must call it from an effect. */
  keepTurnsLoaded(): void {
    const { session, path, open } = this;
    // A session that is deleted and recreated with the same id reuses `seq` values, so the cache is cleared.
    if (this.loaded && !session) this.turns.clear();
    if (!session || !this.draft.loaded) return;
    const signal = getAbortSignal();
    untrack(() => {
      if (this.#loadedRevision !== session.revision) this.turns.invalidate();
      this.#loadedRevision = session.revision;
      if (open) this.turns.followOpenTurn(open);
      const anchorSeq = this.draft.current.place?.seq ?? session.head;
      void this.turns.load(session.id, path, { around: anchorSeq, open: open?.seq, signal });
    });
  }

  async chooseModel(model: ModelRef): Promise<void> {
    await Promise.all([this.draft.update({ model }), this.target !== 'cloud' && saveLastModel(model)]);
  }

  /** An undefined value in `changes` unsets that option. */
  updateOptions(changes: ChatOptions): Promise<void> {
    return this.draft.update({ options: pickChatOptions({ ...this.options, ...changes }) });
  }

  /** Creates a message with the model, agent and options currently selected in the composer. */
  createMessage(prompt: string, extras: Partial<UserMessage> = {}): UserMessage {
    return { prompt, attachments: [], model: this.model?.ref, agent: this.agent, ...this.options, ...extras };
  }

  /** Returns the fields that a session gets when this chat's first message or report creates it. */
  getSessionSetup(): Pick<Session, 'workspace' | 'permission' | 'hasHistoryTools'> {
    const { hasHistoryTools } = this.session ?? this.draft.current;
    return { workspace: this.workspace, permission: this.draft.current.permission, hasHistoryTools };
  }

  /** As `getSessionSetup`, with the target that the session runs on. */
  getRunSetup(): Partial<Session> {
    const { target = 'local', repository } = this.draft.current;
    const worktree = target === 'background' ? crypto.randomUUID() : undefined;
    return { ...this.getSessionSetup(), target, worktree, repository };
  }

  send(message: UserMessage, mode: SendMode = 'queue'): Promise<void> {
    if (this.session?.isTrial)
      return import('../trial/text').then(({ trialText }) =>
        Promise.reject(new Error(trialText.takesNoMessages))
      );
    this.draft.updateInMemory({ place: undefined });
    return submitUserMessage(this.uuid, message, mode, this.getRunSetup());
  }
}
