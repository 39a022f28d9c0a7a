import { findBuiltInAgent } from '$lib/core/agents';
import { findCustomAgent, type CustomAgent } from '$lib/model/customisation';
import { TurnFailure } from '$lib/core/errors';
import { isToolDisabled } from '$lib/core/options';
import { findOriginalTurn } from '$lib/db/runs/replay';
import { findReadableWorktree } from '$lib/db/sessions/fork';
import { readStandingInstructions } from '$lib/db/settings/instructions';
import type { PermissionLevel } from '$lib/model/session';
import type { Turn } from '$lib/model/turn';
import { listEnabledMcpTools, type EnabledMcpTool } from '$lib/providers/mcp/tools';
import { hasDataAttachment, openChatFiles } from '$lib/sandbox/chatFiles';
import type { WorkspaceFiles } from '$lib/workspace/files';
import { getDirectoryState, openWorkingTree, type WorkingTree } from '$lib/workspace/tree';
import type { Agent, AgentTool, RunnerEnvironment } from './environment';
import {
  AUTOPILOT_PROMPT,
  EDITING_PROMPT,
  BASE_SYSTEM_PROMPT,
  SIDE_CHAT_PROMPT,
  WORKSPACE_PROMPT,
  WORKTREE_PROMPT,
  BUILT_IN_AGENT_PROMPTS
} from './prompts';
import { isToolListed } from './toolNames';
import { DirectoryAccessError } from './failures';

interface AgentOptions {
  tree?: WorkingTree;
  /** Set for a chat without a workspace that has attachments for commands to work on. */
  openChatFiles?: () => Promise<WorkspaceFiles>;
  mcp: EnabledMcpTool[];
  permission?: PermissionLevel;
  /** A side chat gets no tool that changes anything, whatever its agent. */
  isSideChat?: boolean;
  /** The user's instructions, then the workspace's. */
  standingInstructions?: string[];
}

/**
 * Reads definitions from `tree.folder`, not the worktree, so an agent in a worktree cannot grant itself more tools.
 */
async function loadCustomAgent(id: string, tree: WorkingTree | undefined): Promise<CustomAgent> {
  const { findInvalidAgent, loadAgentDefinitions } = await import('$lib/workspace/customisations');
  const definitions = await loadAgentDefinitions(tree?.folder);
  const agent = findCustomAgent(
    definitions.flatMap(({ value }) => value ?? []),
    id
  );
  if (agent) return agent;
  const invalid = findInvalidAgent(definitions, id);
  if (!invalid) throw new TurnFailure('noAgent');
  throw new TurnFailure('badAgent', [invalid.id, invalid.problem?.detail].filter(Boolean).join(': '));
}

const wrapMcpToolWithApproval = ({
  name,
  description,
  parameters,
  server,
  tool,
  serverId,
  run
}: EnabledMcpTool): AgentTool => ({
  name,
  description,
  parameters,
  review: async (input) => ({
    ask: { kind: 'mcp', server, tool, serverId },
    run: async (signal) => ({ output: await run(input, signal) })
  })
});

/**
 * Builds the system prompt and tool list for `turn`. Every tool call is resolved against this list again, so an
 * unlisted tool cannot run.
 */
export async function assembleAgent(
  turn: Pick<Turn, 'agent' | 'tools' | 'instructions' | 'disabledTools'>,
  { tree, openChatFiles, mcp, permission, isSideChat, standingInstructions = [] }: AgentOptions
): Promise<Agent> {
  const builtIn = findBuiltInAgent(turn.agent);
  const custom = builtIn ? undefined : await loadCustomAgent(turn.agent ?? '', tree);
  const readOnly = isSideChat || builtIn === 'ask' || builtIn === 'plan';
  const isToolAllowed = (tool: { name: string }) =>
    isToolListed(custom?.tools, tool) &&
    isToolListed(turn.tools, tool) &&
    !isToolDisabled(turn.disabledTools, tool);

  const toolsModule = tree || openChatFiles || mcp.length ? await import('./tools') : undefined;
  const readTools = (tree && toolsModule?.createReadTools(tree).filter(isToolAllowed)) ?? [];
  const writeTools = (tree && !readOnly && toolsModule?.createWriteTools(tree).filter(isToolAllowed)) || [];
  const remoteTools = mcp
    .filter((tool) => isToolAllowed(tool) && (!readOnly || tool.readOnly))
    .map(wrapMcpToolWithApproval);
  const commandTarget = tree ? { tree, canWrite: writeTools.length > 0 } : openChatFiles && { openChatFiles };
  const commandTools =
    (commandTarget && toolsModule && [toolsModule.createRunCommandTool(commandTarget)]) ?? [];
  const tools = [...readTools, ...writeTools, ...commandTools.filter(isToolAllowed), ...remoteTools];
  const isAutopilot = toolsModule && permission === 'autopilot' && !readOnly && tools.length > 0;

  const standingText = standingInstructions.flatMap((text) => text.trim() || []).join('\n\n');
  const userInstructions = [standingText, turn.instructions].flatMap((text) => text?.trim() || []);
  const system = [
    !userInstructions.length && !custom?.instructions.trim() && BASE_SYSTEM_PROMPT,
    ...userInstructions,
    readTools.length + writeTools.length > 0 && WORKSPACE_PROMPT,
    writeTools.length > 0 && EDITING_PROMPT,
    tree?.worktree && remoteTools.length > 0 && WORKTREE_PROMPT,
    builtIn ? BUILT_IN_AGENT_PROMPTS[builtIn] : custom?.instructions,
    isAutopilot && AUTOPILOT_PROMPT,
    isSideChat && SIDE_CHAT_PROMPT
  ];
  return {
    files: tree?.files,
    standingInstructions: standingText || undefined,
    system: system.filter(Boolean).join('\n\n'),
    tools: isAutopilot ? [...tools, toolsModule.taskCompleteTool] : tools
  };
}

export const createAgentForTurn: RunnerEnvironment['createAgent'] = async (session, turn) => {
  if (turn.task === 'chronicle') return (await import('./chronicle')).createChronicleAgent(turn);
  if (turn.replayOf) {
    // The vote is fair only if both answers had the same instructions.
    const { standingInstructions = '' } = (await findOriginalTurn(turn.replayOf))?.turn ?? {};
    return assembleAgent(turn, { mcp: [], standingInstructions: [standingInstructions] });
  }
  const isSideChat = session.sideChatStartSeq !== undefined;
  const worktree = await findReadableWorktree(session);
  const [tree, mcp] = await Promise.all([openWorkingTree({ ...session, worktree }), listEnabledMcpTools()]);
  if (tree && (await getDirectoryState(tree.handle)) !== 'ready') throw new DirectoryAccessError();
  const standingInstructions = await readStandingInstructions(session.workspace);
  const hasChatFiles = !tree && (await hasDataAttachment(session, turn.seq));
  const agent = await assembleAgent(turn, {
    tree,
    openChatFiles: hasChatFiles ? () => openChatFiles(session, turn.seq) : undefined,
    mcp,
    permission: session.permission,
    isSideChat,
    standingInstructions
  });
  // An empty `turn.tools` allows no tool, as for a model that cannot call any.
  if (!session.hasHistoryTools || turn.tools?.length === 0) return agent;
  return (await import('./chronicle')).addHistoryTools(agent, session.uuid, turn.startedAt);
};
