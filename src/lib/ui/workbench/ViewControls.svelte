<!-- Header buttons of the side bar chat view. A chat in an editor tab does not have them. -->
<script lang="ts">
  import Maximize from '@lucide/svelte/icons/maximize-2';
  import Minimize from '@lucide/svelte/icons/minimize-2';
  import PanelLeft from '@lucide/svelte/icons/panel-left';
  import IconButton from '../kit/IconButton.svelte';
  import { workbenchLayout } from './layout.svelte';
  import NewChatButton from './NewChatButton.svelte';
  import {
    canFitSideBySide,
    canMaximizeChat,
    getSessionListPlacement,
    hasSessionListColumn,
    isSessionListFillingChat,
    setSessionListOrientation
  } from './sessionsView';
  import { workbenchText } from './text';
</script>

{#if !hasSessionListColumn()}<NewChatButton variant={isSessionListFillingChat() ? 'label' : 'icon'} />{/if}
{#if getSessionListPlacement() && canFitSideBySide()}
  <IconButton
    icon={PanelLeft}
    label={workbenchLayout.compact ? workbenchText.showBeside : workbenchText.showInside}
    onclick={() => setSessionListOrientation(workbenchLayout.compact)}
  />
{/if}
{#if canMaximizeChat()}
  <IconButton
    icon={workbenchLayout.maximized ? Minimize : Maximize}
    label={!workbenchLayout.maximized
      ? workbenchText.maximizeButton
      : workbenchLayout.oneColumn
        ? workbenchText.showEditors
        : workbenchText.restore}
    onclick={() => (workbenchLayout.maximized = !workbenchLayout.maximized)}
  />
{/if}
