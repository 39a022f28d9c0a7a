// The loop's dependencies other than storage. The runner injects the real implementations and tests inject fakes.
import type { CloudProviderKind } from '$lib/model/cloud';
import type { ModelClient, ToolSpec } from '$lib/core/model';
import type { ModelInfo, ProviderConfig } from '$lib/model/provider';
import type { LiveResponseRow, Session } from '$lib/model/session';
import type { ApprovalRequest, FileChange, ToolPart, Turn } from '$lib/model/turn';
import type { FileVersion, WorkspaceFiles } from '$lib/workspace/files';

export interface ToolOutcome extends Pick<
  ToolPart,
  'output' | 'changes' | 'saw' | 'readPaths' | 'exitCode' | 'files'
> {
  /** Defaults to `'done'`. */
  state?: 'error' | 'cancelled';
  /** The content of `files`. */
  blobs?: FileVersion[];
  /** An effect that was not known before the call ran. It needs approval like any other, and completes the call. */
  followUp?: ToolAction;
}

/** Shows the fields that `getProgress` returns on the unfinished call. Frequent reports are coalesced. */
export type ProgressReporter = (getProgress: () => Pick<ToolPart, 'output' | 'waitedForWindow'>) => void;

/** The planned effect of a tool call. It has no side effects until `run` is called. */
export interface ToolAction {
  /** The approval request to show, unless the session's permission level or a remembered approval covers it. */
  ask?: ApprovalRequest;
  changes?: FileChange[];
  /** File contents before and after `changes`. */
  snapshots?: FileVersion[];
  /** `run` is quick and changes nothing, so it is not stored as running, and is repeated after a crash. */
  isRepeatable?: boolean;
  /** Awaited before the call is marked as running, so that a runner that terminates meanwhile loses nothing. */
  prepare?(signal: AbortSignal, reportProgress: ProgressReporter): Promise<void>;
  run(signal: AbortSignal, reportProgress: ProgressReporter): Promise<ToolOutcome>;
}

export interface ToolCallContext {
  sessionId: number;
  /** The call as it is stored. */
  call: ToolPart;
  /**
   * Returns the hash of `path` as the model last read or wrote it. With `beforeResponse`, ignores reads that were
   * requested in the same response as this call, whose results the model had not received.
   */
  findLastSeenHash(path: string, options?: { beforeResponse: boolean }): Promise<string | undefined>;
}

export interface AgentTool extends ToolSpec {
  /** Throwing rejects the call; the error message is returned to the model. */
  review(input: unknown, context: ToolCallContext): Promise<ToolAction>;
}

export interface Agent {
  system: string;
  tools: AgentTool[];
  /** The part of `system` that the user set for all chats and for the workspace. */
  standingInstructions?: string;
  /** The files whose instructions and skills are added to `system`. */
  files?: WorkspaceFiles;
}

export interface Clock {
  now(): number;
  /** Rejects with the signal's reason when it aborts. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

/** `id` lets windows agree on which one notifies the user. */
export type RunnerEvent =
  | { kind: 'rested'; session: number; id: string }
  | { kind: 'failure'; message: string }
  /** Whether the session's response exists only in memory. Repeated after each failed write, for new windows. */
  | { kind: 'saveState'; session: number; isUnsaved: boolean }
  /** The remote task is no longer polled and could not be cancelled. */
  | { kind: 'uncancelled'; service: CloudProviderKind; url?: string };

export interface RunnerEnvironment {
  clock: Clock;
  locks: Pick<LockManager, 'request'>;
  /** Set for an attempt, because the largest comparison needs all six connections to a host. */
  usesSpareConnection?: boolean;
  createModel(provider: ProviderConfig, model: ModelInfo): ModelClient;
  createAgent(session: Session, turn: Omit<Turn, 'parts'>): Promise<Agent>;
  /** Broadcasts the partial response to windows, with lower latency than storage. */
  publish(live: LiveResponseRow): void;
  emitEvent(event: RunnerEvent): void;
}
