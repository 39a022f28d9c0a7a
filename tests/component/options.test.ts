import { render, screen, waitFor } from '@testing-library/svelte';
import userEvent from '@testing-library/user-event';
import { expect, test, vi } from 'vitest';
import { db } from '$lib/db/schema/database';
import { saveModelDefaults } from '$lib/db/settings/modelPreferences';
import { updateModelInfo } from '$lib/db/settings/providers';
import { ChatModel } from '$lib/ui/chat/chatModel.svelte';
import ChatOptionsDialog from '$lib/ui/options/ChatOptionsDialog.svelte';
import InstructionsSection from '$lib/ui/options/InstructionsSection.svelte';
import { addTestProvider, TEST_MODEL } from '../support/harness';

vi.mock('$app/navigation', () => ({ goto: async () => {} }));

async function openDialog(modelFields = {}, defaultOptions = {}) {
  await addTestProvider();
  await updateModelInfo(TEST_MODEL, modelFields);
  await saveModelDefaults(TEST_MODEL, defaultOptions);
  const chat = new ChatModel(crypto.randomUUID());
  render(ChatOptionsDialog, { chat, close: () => {} });
  await screen.findByLabelText('Instructions');
  return chat;
}

test('an invalid number is explained and leaves the previous value', async () => {
  const chat = await openDialog();
  const field = screen.getByLabelText('Temperature');
  await userEvent.type(field, '0.5');
  await userEvent.tab();
  await userEvent.clear(field);
  await userEvent.type(field, '15');
  expect(field).toHaveAccessibleDescription('Enter a number from 0 to 2.');
  expect(chat.options).toEqual({ temperature: 0.5 });

  await userEvent.click(screen.getByRole('button', { name: 'Reset' }));
  expect(screen.getByLabelText('Temperature')).toHaveValue(null);
  expect(chat.options).toEqual({});
});

test('only supported options are offered', async () => {
  await openDialog({ thinks: false });
  await screen.findByText('This model does not support: Reasoning effort.');
  expect(screen.queryByLabelText('Reasoning effort')).toBeNull();
});

test('a temperature that needs reasoning off says so, also for a default effort', async () => {
  await openDialog({ optionSupport: { temperature: 'withoutReasoning' } }, { effort: 'high' });
  await screen.findByRole('option', { name: 'Default: High' });
  const field = screen.getByLabelText('Temperature');
  await userEvent.type(field, '1');
  expect(field).toHaveAccessibleDescription(/only when the effort is None/);
  await userEvent.selectOptions(screen.getByLabelText('Reasoning effort'), 'None');
  expect(field).toHaveAccessibleDescription(/^0 to 2/);
});

test('an MCP server and its tools switch off for the chat', async () => {
  const tools = ['find', 'fetch'].map((name) => ({ name, description: '', inputSchema: {}, readOnly: true }));
  await db.mcpServers.put({
    id: 'id',
    name: 'docs',
    url: '',
    headers: [],
    enabled: true,
    tools,
    switchedOff: []
  });
  const chat = await openDialog();
  await userEvent.click(await screen.findByText('Tools: 2 of 2 on'));
  await userEvent.click(screen.getByRole('checkbox', { name: 'fetch' }));
  expect(chat.options.disabledTools).toEqual(['docs/fetch']);
  await userEvent.click(screen.getByRole('checkbox', { name: 'docs' }));
  expect(chat.options.disabledTools).toEqual(['docs/*']);
});

test('a chat without a directory can switch off commands once it has a data file', async () => {
  const chat = await openDialog();
  expect(screen.queryByText(/^Tools:/)).toBeNull();
  await chat.draft.update({ attachments: [{ name: 'a.csv', mediaType: 'text/csv', size: 1, hash: 'hash' }] });
  await userEvent.click(await screen.findByText('Tools: 1 of 1 on'));
  await userEvent.click(screen.getByRole('checkbox', { name: 'run_command' }));
  expect(chat.options.disabledTools).toEqual(['run_command']);
});

test('standing instructions are saved as they are typed', async () => {
  render(InstructionsSection);
  const field = screen.getByLabelText('For all chats');
  await waitFor(() => expect(field).not.toHaveAttribute('readonly'));
  await userEvent.type(field, 'Be brief.');
  await waitFor(async () => expect((await db.settings.get('chat.instructions')).value).toBe('Be brief.'));
  expect(field).toHaveValue('Be brief.');
});
