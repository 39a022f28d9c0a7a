import type { QuickPickChoice } from '../kit/choice';
import { showQuickPick } from '../kit/pick';
import { workbenchText } from '../workbench/text';
import type { CommandContext } from './command';
import { getCommandShortcut, listAvailableCommands, runAfterCommandsLoad } from './registry.svelte';

export const PALETTE_KEYS = ['F1', 'Mod+Shift+P'];

/** As in VS Code, a leading `>` restricts the palette to commands. */
const COMMAND_PREFIX = /^\s*[>＞]\s*/;

const listCommandChoices = (context: CommandContext): QuickPickChoice[] =>
  listAvailableCommands(context)
    .filter(({ id }) => id !== 'workbench.palette')
    .map((command) => {
      const { local, english } = command.title();
      return {
        label: local,
        keywords: english,
        hint: getCommandShortcut(command),
        run: () => command.run(context)
      };
    })
    .sort((a, b) => a.keywords.localeCompare(b.keywords));

export const showCommandPalette = (context: CommandContext): Promise<void> =>
  showQuickPick({
    label: workbenchText.search,
    choices: runAfterCommandsLoad(() => listCommandChoices(context)),
    ignoredPrefix: COMMAND_PREFIX,
    lookUp: async (query) =>
      query.trim() && !COMMAND_PREFIX.test(query)
        ? (await import('./sessionChoices')).searchSessionChoices(query)
        : []
  });
