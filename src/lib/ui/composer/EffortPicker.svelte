<script lang="ts">
  import Brain from '@lucide/svelte/icons/brain';
  import { getOptionSupport } from '$lib/core/options';
  import type { ReasoningEffort } from '$lib/model/options';
  import type { ChatModel } from '../chat/chatModel.svelte';
  import Picker from '../kit/Picker.svelte';
  import { optionsText } from '../options/text';
  import { composerText } from './text';

  /** `sentEffort` is the effort of the next request, after the model's default and limits. */
  let { chat, sentEffort }: { chat: ChatModel; sentEffort: ReasoningEffort | undefined } = $props();
  const efforts = $derived(
    chat.model ? getOptionSupport(chat.model.provider.kind, chat.model.model).efforts : []
  );
  const value = $derived(sentEffort && optionsText.efforts[sentEffort]);

  function listChoices() {
    const defaultEffort = chat.model?.model.defaultOptions?.effort;
    const chosenEffort = chat.options.effort && sentEffort;
    return [undefined, ...efforts].map((effort) => ({
      label: effort ? optionsText.efforts[effort] : composerText.defaultEffort,
      hint: effort
        ? undefined
        : defaultEffort
          ? optionsText.efforts[defaultEffort]
          : composerText.modelDecides,
      current: effort === chosenEffort,
      run: () => chat.updateOptions({ effort })
    }));
  }
</script>

{#if efforts.length}
  <span class={{ set: sentEffort, busy: chat.busy }}>
    <Picker
      label={composerText.effort}
      value={value ?? composerText.defaultEffort}
      shortValue={value ?? composerText.effort}
      icon={Brain}
      choices={listChoices}
    />
  </span>
{/if}

<style>
  span {
    display: flex;
    flex: none;
  }
  .set :global(.picker) {
    color: var(--accent);
  }
  /* The model's name has priority. The effort is also in Chat options. */
  @container (width < 480px) {
    span :global(.picker) {
      width: var(--control);
      padding: 0;
    }
    span :global(.picker > :not(:first-child)),
    .busy {
      display: none;
    }
  }
</style>
