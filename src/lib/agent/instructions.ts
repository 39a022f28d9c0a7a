// Adds a workspace's instruction files and the list of its skills to the system prompt.
import { uniqBy } from 'es-toolkit';
import { TurnFailure } from '$lib/core/errors';
import { getBaseName } from '$lib/core/paths';
import { decodeText } from '$lib/core/textEncoding';
import { joinParagraphs } from '$lib/core/drafts';
import type { OpenTurn } from '$lib/model/segment';
import type { Session } from '$lib/model/session';
import { getToolCalls, type Turn } from '$lib/model/turn';
import { updateOpenTurn } from '$lib/db/runs/run';
import type { FileTreeEntry, WorkspaceFiles } from '$lib/workspace/files';
import { normalizeBomAndLineEndings } from '$lib/workspace/text';
import type { Agent, Clock } from './environment';

const MAX_INSTRUCTION_BYTES = 64 * 1024;
const MAX_DESCRIPTION_LENGTH = 1024;
/** The longest delay before a running turn follows an instruction file that the user edits. */
const MAX_CACHE_AGE_MS = 30_000;

/** Candidate paths for each file that always applies, in lookup order. */
const INSTRUCTION_FILE_PATHS = [
  ['AGENTS.md', 'agents.md', 'Agents.md'],
  ['.github/copilot-instructions.md'],
  ['CLAUDE.md', 'claude.md', 'Claude.md', '.claude/CLAUDE.md']
];
const SCOPED_INSTRUCTIONS_DIRECTORY = '.github/instructions';
/** The first skill of each name wins. */
const SKILL_DIRECTORIES = ['.github/skills', '.claude/skills', '.agents/skills'];

interface InstructionFile {
  path: string;
  text: string;
}

interface ParsedFile extends InstructionFile {
  name?: string;
  description?: string;
  isHiddenFromModel?: boolean;
  /** The globs of `applyTo`, and a matcher for each. */
  patterns: string[];
  matchers: ((path: string) => boolean)[];
}

async function readInstructionFile(
  path: string,
  file: Blob,
  replaceInvalid = false
): Promise<InstructionFile> {
  const isPrefix = file.size > MAX_INSTRUCTION_BYTES;
  const bytes = new Uint8Array(await file.slice(0, MAX_INSTRUCTION_BYTES).arrayBuffer());
  const content = decodeText(bytes, { isPrefix, replaceInvalid });
  // An agent must not work without its instructions, or with garbled ones.
  if (content === undefined) throw new TurnFailure('badEncoding', path);
  const truncationNotice = isPrefix ? '\n(The file goes on. Read the rest if you need it.)' : '';
  return { path, text: normalizeBomAndLineEndings(content).trim() + truncationNotice };
}

async function readFirstExistingFile(files: WorkspaceFiles, candidatePaths: string[]) {
  for (const path of candidatePaths) {
    const file = await files.open(path);
    if (file) return [await readInstructionFile(path, file)];
  }
  return [];
}

/** Reads and parses the files among `entries` whose name matches, to `depth` directories below them. */
async function readMatchingFiles(
  entries: FileTreeEntry[],
  { depth, ...options }: { namePattern: RegExp; depth: number; replaceInvalid?: boolean }
): Promise<ParsedFile[]> {
  const lists = entries.map(async (entry) => {
    if (entry.kind === 'directory')
      return depth ? readMatchingFiles(await entry.list(), { ...options, depth: depth - 1 }) : [];
    const file = options.namePattern.test(entry.name) && (await entry.open());
    return file ? [await parseFile(await readInstructionFile(entry.path, file, options.replaceInvalid))] : [];
  });
  return (await Promise.all(lists)).flat();
}

async function parseFile({ path, text }: InstructionFile): Promise<ParsedFile> {
  const [{ parseInstructionFile }, { createGlobMatcher }] = await Promise.all([
    import('$lib/formats/customisation/instructions'),
    import('$lib/core/patterns')
  ]);
  try {
    const { body, ...header } = parseInstructionFile(text);
    return { ...header, path, text: body, matchers: header.patterns.map(createGlobMatcher) };
  } catch {
    // A file with an invalid header is listed by its path, so that the model can still read it.
    return { path, text, patterns: [], matchers: [] };
  }
}

async function readSkills(files: WorkspaceFiles) {
  // Only a skill's header is sent, so one in a legacy encoding must not fail every turn.
  const lists = SKILL_DIRECTORIES.map(async (directory) =>
    readMatchingFiles(await files.list(directory), {
      namePattern: /^skill\.md$/i,
      depth: 1,
      replaceInvalid: true
    })
  );
  const skills = (await Promise.all(lists)).flat().map((skill) => ({
    ...skill,
    name: skill.name ?? getBaseName(skill.path.replace(/\/[^/]*$/, ''))
  }));
  return uniqBy(skills, ({ name }) => name).filter(({ isHiddenFromModel }) => !isHiddenFromModel);
}

/** The workspace files that `turns` attached, read or changed. */
const listUsedPaths = (turns: Turn[]): string[] => [
  ...new Set(
    turns
      .flatMap(({ attachments, parts }) => [
        ...attachments,
        ...getToolCalls(parts).flatMap(({ saw = [], changes = [], readPaths = [] }) => [
          ...saw,
          ...changes,
          ...readPaths.map((path) => ({ path }))
        ])
      ])
      .flatMap(({ path }) => path ?? [])
  )
];

const formatList = (introduction: string, items: string[]) =>
  items.length
    ? [introduction, ...items.map((item) => `- ${item.slice(0, MAX_DESCRIPTION_LENGTH)}`)].join('\n')
    : [];

/** `canRead` is whether the agent has `read_file`, without which it cannot load a skill. */
async function readProjectInstructions(files: WorkspaceFiles, canRead: boolean) {
  const [general, scoped, skills] = await Promise.all([
    Promise.all(INSTRUCTION_FILE_PATHS.map((candidatePaths) => readFirstExistingFile(files, candidatePaths))),
    files
      .list(SCOPED_INSTRUCTIONS_DIRECTORY)
      .then((entries) => readMatchingFiles(entries, { namePattern: /\.instructions\.md$/i, depth: 4 })),
    canRead ? readSkills(files) : []
  ]);
  return { general: general.flat(), scoped, skills, canRead };
}

type ProjectInstructions = Awaited<ReturnType<typeof readProjectInstructions>>;

/**
 * Returns the system prompt's sections, and the paths of the files that the model has the text of. A file with
 * `applyTo` is included once `turns` use a path that it matches, or if it is among `activePaths`.
 */
function formatProjectInstructions(
  { general, scoped, skills, canRead }: ProjectInstructions,
  turns: Turn[],
  activePaths: string[]
): { sections: string[]; paths: string[] } {
  const usedPaths = scoped.length + skills.length ? listUsedPaths(turns) : [];
  const isActive = ({ path, patterns, matchers }: ParsedFile) =>
    activePaths.includes(path) ||
    patterns.some((pattern) => /^\*(\*(\/\*+)?)?$/.test(pattern)) ||
    matchers.some((matches) => usedPaths.some(matches));
  // CLAUDE.md is often a copy of AGENTS.md.
  const included = uniqBy([...general, ...scoped.filter(isActive)], ({ text }) => text).filter(
    ({ text }) => text
  );
  const available = canRead ? scoped.filter((file) => !isActive(file)) : [];

  const sections = [
    formatList(
      'Skills. When a task matches one, read its file with read_file before you start, and follow it:',
      skills.map(({ name, path, description = '' }) => `${name} (${path}): ${description}`)
    ),
    included.map(
      ({ path, text }) =>
        `Follow the project’s instructions in ${path}:\n<instructions>\n${text}\n</instructions>`
    ),
    formatList(
      'More instructions. Read one with read_file before you create a file or start a task that it covers, and follow it:',
      available.map(({ path, patterns, description }) =>
        [path, patterns.join(', '), description].filter(Boolean).join(': ')
      )
    )
  ];
  const readOnDemand = [...skills, ...available].filter(({ path }) => usedPaths.includes(path));
  return { sections: sections.flat(), paths: [...included, ...readOnDemand].map(({ path }) => path) };
}

/** Builds the system prompts of one run of the loop. The steps of a turn share one read of the instruction files. */
export class SystemPromptBuilder {
  #cached?: { key: string; readAt: number; instructions: ProjectInstructions };

  constructor(private readonly clock: Pick<Clock, 'now'>) {}

  /** Reads the files again once the turn has changed a Markdown file, or after `MAX_CACHE_AGE_MS`. */
  async #readInstructions(files: WorkspaceFiles, canRead: boolean, session: Session, turn: OpenTurn) {
    const markdownEdits = session.edits?.[turn.seq]?.filter(({ path }) => /\.md$/i.test(path)) ?? [];
    const key = JSON.stringify([turn.uuid, session.workspace, session.worktree, canRead, markdownEdits]);
    const now = this.clock.now();
    if (this.#cached?.key !== key || Math.abs(now - this.#cached.readAt) >= MAX_CACHE_AGE_MS)
      this.#cached = { key, readAt: now, instructions: await readProjectInstructions(files, canRead) };
    return this.#cached.instructions;
  }

  /** Returns the system prompt of `agent` with the project's instructions, and records on `turn` which it has. */
  async buildPrompt(agent: Agent, session: Session, turn: OpenTurn, turns: Turn[]): Promise<string> {
    const { standingInstructions } = agent;
    if (standingInstructions && standingInstructions !== turn.standingInstructions)
      await updateOpenTurn(turn, (open) => void Object.assign(open, { standingInstructions }));
    if (!agent.files) return agent.system;
    const { instructionFiles: activePaths = [] } = turn;
    const canRead = agent.tools.some(({ name }) => name === 'read_file');
    const instructions = await this.#readInstructions(agent.files, canRead, session, turn);
    const { sections, paths } = formatProjectInstructions(instructions, turns, activePaths);
    const instructionFiles = [...new Set([...activePaths, ...paths])];
    if (instructionFiles.length > activePaths.length)
      await updateOpenTurn(turn, (open) => void Object.assign(open, { instructionFiles }));
    return joinParagraphs(agent.system, ...sections);
  }
}
