import Plus from '@lucide/svelte/icons/plus';
import { uniq } from 'es-toolkit';
import { readFavouriteModels } from '$lib/db/settings/modelPreferences';
import { readRecentModels, recordRecentModels } from '$lib/db/settings/recentModels';
import { isSameModel, type ModelRef } from '$lib/model/provider';
import type { ChatModel } from '../../chat/chatModel.svelte';
import { listProvidersForTarget } from '../../chat/models';
import { runCommand } from '../../commands/registry.svelte';
import type { QuickPickChoice } from '../../kit/choice';
import { showOverlay } from '../../kit/overlays.svelte';
import { composerText } from '../text';
import ModelDialog from './ModelDialog.svelte';
import { listModelFacts, type ModelFacts } from './modelFacts';
import { modelPickerText } from './text';

const MAX_RECENT_COUNT = 4;

export interface ModelChoice extends QuickPickChoice {
  /** Undefined for a choice that is an action. */
  facts?: ModelFacts;
}

interface ModelPickerOptions {
  label: string;
  anchor?: DOMRect;
  current: ModelRef | undefined;
  onselect: (model: ModelRef) => unknown;
}

/** Lists each model once: under Favourites, else under Recent, else under its provider. */
async function listChoices(
  chat: ChatModel,
  { current, onselect }: ModelPickerOptions
): Promise<ModelChoice[]> {
  const [allModels, favouriteRefs, recentRefs] = await Promise.all([
    listModelFacts(listProvidersForTarget(chat.target)),
    readFavouriteModels(),
    readRecentModels()
  ]);
  const findModels = (refs: (ModelRef | undefined)[]) =>
    uniq(refs.flatMap((ref) => allModels.find((facts) => isSameModel(facts.ref, ref)) ?? []));
  const favourites = findModels(favouriteRefs);
  const recents = findModels([current, ...recentRefs])
    .filter((facts) => !favourites.includes(facts))
    .slice(0, MAX_RECENT_COUNT);

  const createChoice = (facts: ModelFacts): ModelChoice => ({
    facts,
    label: facts.model.name,
    hint: facts.provider.name,
    section: favourites.includes(facts)
      ? modelPickerText.favourites
      : recents.includes(facts)
        ? modelPickerText.recent
        : facts.provider.name,
    keywords: [
      facts.ref.id,
      facts.provider.name,
      ...facts.abilities.map((ability) => modelPickerText.abilities[ability])
    ].join(' '),
    current: isSameModel(facts.ref, current),
    run: () =>
      Promise.all([onselect(facts.ref), recordRecentModels(current ? [current, facts.ref] : [facts.ref])])
  });

  return [
    ...uniq([...favourites, ...recents, ...allModels]).map(createChoice),
    { label: composerText.addProvider, icon: Plus, run: () => runCommand('providers.add', { chat }) }
  ];
}

/** Lets the user choose one of the models that the target of `chat` can use. */
export async function showModelPicker(chat: ChatModel, options: ModelPickerOptions): Promise<void> {
  const { label, anchor } = options;
  const choice = await showOverlay(ModelDialog, { label, anchor, choices: listChoices(chat, options) });
  await choice?.run();
}
