<!-- Corrects what the catalogue says about one model. -->
<script lang="ts">
  import { isEqual, pick } from 'es-toolkit';
  import { untrack } from 'svelte';
  import type { ModelCorrections, ModelInfo } from '$lib/model/provider';
  import { resetModelCorrections, updateModelCorrections } from '$lib/db/settings/modelPreferences';
  import Dialog from '../kit/Dialog.svelte';
  import type { OverlayProps } from '../kit/overlays.svelte';
  import { uiKitText as kit } from '../kit/text';
  import { reportFailure } from '../kit/toasts.svelte';
  import Field from './Field.svelte';
  import { formatModelPrice, getModelCapabilities, MODEL_CAPABILITIES } from './modelSummary';
  import { providersText } from './text';

  interface Props extends OverlayProps<void> {
    provider: string;
    model: ModelInfo;
  }

  let { provider, model, close }: Props = $props();

  const initialForm = untrack(() => ({
    ...getModelCapabilities(model),
    maxOutput: model.maxOutput,
    inputPrice: model.price?.input,
    outputPrice: model.price?.output,
    cacheReadPrice: model.price?.cacheRead
  }));
  const form = $state({ ...initialForm });
  const ref = $derived({ provider, id: model.id });

  /** An empty number field has the value `null`. */
  const toModelFields = (values: typeof initialForm) =>
    ({
      accepts: { image: values.image, pdf: values.pdf },
      supportsTools: values.tools,
      thinks: values.reasoning,
      maxOutput: values.maxOutput ?? undefined,
      price:
        values.inputPrice == null || values.outputPrice == null
          ? undefined
          : {
              input: values.inputPrice,
              output: values.outputPrice,
              cacheRead: values.cacheReadPrice ?? undefined
            }
    }) satisfies ModelCorrections;

  function saveCorrections() {
    const [initial, edited] = [toModelFields(initialForm), toModelFields(form)];
    const changedFields = (Object.keys(edited) as (keyof ModelCorrections)[]).filter(
      (field) => !isEqual(initial[field], edited[field])
    );
    return updateModelCorrections(ref, pick(edited, changedFields)).then(() => close(), reportFailure);
  }

  const resetCorrections = () => resetModelCorrections(ref).then(() => close(), reportFailure);
</script>

<Dialog title={providersText.edit(model.name)} {close} onsubmit={saveCorrections}>
  {#each MODEL_CAPABILITIES as capability (capability)}
    <label class="row">
      <input type="checkbox" bind:checked={form[capability]} />{providersText.capabilityFields[capability]}
    </label>
  {/each}
  <Field
    label={providersText.maxOutput}
    hint={providersText.maxOutputHint}
    type="number"
    min="256"
    max="100000000"
    bind:value={form.maxOutput}
  />
  {#if model.price && model.priceSource}
    <p class="muted">{providersText.priceSources[model.priceSource](formatModelPrice(model.price))}</p>
  {:else}
    {#each ['inputPrice', 'outputPrice', 'cacheReadPrice'] as const as field (field)}
      <Field
        label={providersText[field]}
        hint={field === 'cacheReadPrice' ? providersText.cacheReadPriceHint : undefined}
        type="number"
        min="0"
        step="any"
        required={field !== 'cacheReadPrice' &&
          (form.inputPrice ?? form.outputPrice ?? form.cacheReadPrice) != null}
        bind:value={form[field]}
      />
    {/each}
  {/if}
  {#snippet actions()}
    {#if model.userFields?.length}
      <button type="button" class="button" onclick={resetCorrections}>
        {providersText.resetCorrections}
      </button>
    {/if}
    <button type="button" class="button" onclick={() => close()}>{kit.cancel}</button>
    <button class="button primary">{kit.save}</button>
  {/snippet}
</Dialog>
