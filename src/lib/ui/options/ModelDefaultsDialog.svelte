<script lang="ts">
  import { untrack } from 'svelte';
  import { pickChatOptions, type ModelOptions } from '$lib/model/options';
  import type { ModelInfo, ProviderConfig } from '$lib/model/provider';
  import { saveModelDefaults } from '$lib/db/settings/modelPreferences';
  import Dialog from '../kit/Dialog.svelte';
  import type { OverlayProps } from '../kit/overlays.svelte';
  import { optionsDialogText as text } from './dialogText';
  import OptionFields from './OptionFields.svelte';

  let { provider, model, close }: { provider: ProviderConfig; model: ModelInfo } & OverlayProps = $props();
  let values = $state.raw<ModelOptions>(untrack(() => model.defaultOptions ?? {}));

  function saveDefaults(changes: ModelOptions) {
    values = pickChatOptions({ ...values, ...changes });
    return saveModelDefaults({ provider: provider.id, id: model.id }, values);
  }
</script>

<Dialog title={text.modelDefaultsTitle(model.name)} {close} onsubmit={close}>
  <p class="muted">{text.modelDefaultsHint}</p>
  <OptionFields kind={provider.kind} {model} {values} onchange={saveDefaults} />
  {#snippet actions()}<button class="button primary">{text.done}</button>{/snippet}
</Dialog>
