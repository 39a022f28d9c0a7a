<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import Trash from '@lucide/svelte/icons/trash';
  import type { Snippet } from 'svelte';
  import type { ModelInfo } from '$lib/model/provider';
  import { updateModelInfo, updateProviderModels } from '$lib/db/settings/providers';
  import IconButton from '../kit/IconButton.svelte';
  import { showOverlay } from '../kit/overlays.svelte';
  import { reportFailure, showStatusToast } from '../kit/toasts.svelte';
  import ModelDialog from './ModelDialog.svelte';
  import { formatModelSummary } from './modelSummary';
  import { providersText } from './text';

  interface Props {
    provider: string;
    model: ModelInfo;
    refresh?: () => unknown;
    /** Replaces the default buttons. */
    children?: Snippet;
  }

  let { provider, model, refresh, children }: Props = $props();

  const ref = $derived({ provider, id: model.id });

  function setContextLength(input: HTMLInputElement) {
    if (input.reportValidity())
      updateModelInfo(ref, { contextLength: input.valueAsNumber, contextSource: 'user' }).catch(
        reportFailure
      );
  }

  const resetContextLength = () =>
    updateModelInfo(ref, { contextSource: 'assumed' }).then(refresh, reportFailure);

  async function removeModel() {
    const [providerId, { id: modelId, name }] = [provider, model];
    const getOtherModels = (models: ModelInfo[]) => models.filter(({ id }) => id !== modelId);
    // Undo restores the stored model, because `model` has the user's preferences applied.
    let removed: ModelInfo[] = [];
    await updateProviderModels(providerId, (models) => {
      removed = models.filter(({ id }) => id === modelId);
      return getOtherModels(models);
    });
    showStatusToast(providersText.removed(name), {
      label: providersText.undo,
      run: () => updateProviderModels(providerId, (models) => [...removed, ...getOtherModels(models)])
    });
  }
</script>

<li class="row">
  <div class="grow">
    <p class="truncate" title={model.id}>{model.name}</p>
    <small class="muted">{formatModelSummary(model)}</small>
  </div>
  {#if model.contextSource === 'assumed'}<small class="muted" title={providersText.assumedHint}>
      {providersText.assumed}
    </small>{/if}
  {#if children}
    {@render children()}
  {:else if model.manual}
    <IconButton
      icon={Trash}
      label={providersText.removeNamed(model.name)}
      onclick={() => removeModel().catch(reportFailure)}
    />
  {:else if model.contextSource === 'user'}
    <IconButton icon={RotateCcw} label={providersText.resetLength(model.name)} onclick={resetContextLength} />
  {/if}
  {#if !children}
    <IconButton
      icon={Pencil}
      label={providersText.edit(model.name)}
      onclick={() => showOverlay(ModelDialog, { provider, model })}
    />
  {/if}
  <input
    type="number"
    min="256"
    max={model.stored?.trainedContext ?? 100_000_000}
    required
    aria-label={providersText.contextLengthOf(model.name)}
    value={model.contextLength}
    onchange={(event) => setContextLength(event.currentTarget)}
  />
</li>

<style>
  li {
    padding-block: 4px;
    border-top: 1px solid var(--border);
  }
  input {
    width: 8em;
    font-variant-numeric: tabular-nums;
    text-align: end;
  }
  input:user-invalid {
    border-color: var(--danger);
  }
</style>
