<!-- The status, devices and controls of sync. Shown in Settings and in the status dialog. -->
<script lang="ts">
  import { updateSyncConfig } from '$lib/db/sync/config';
  import { formatAge, formatDate } from '../i18n/format';
  import { getNowByMinute } from '../kit/clock';
  import { showTextDialog } from '../kit/dialogs';
  import Problem from '../providers/Problem.svelte';
  import {
    runSyncPass,
    showMassDeletionDialog,
    showPairingDialog,
    showSetUpDialog,
    turnOffSync
  } from './actions';
  import { explainSyncFailure } from './explain';
  import PhaseIcon from './PhaseIcon.svelte';
  import ProvidersSwitch from './ProvidersSwitch.svelte';
  import { dismissKeyReminder, saveRecoveryKey } from './recoveryKey';
  import { getSyncPhase, syncConfig, syncStatus } from './state';
  import { syncText } from './text';
  import TransferProgress from './TransferProgress.svelte';

  const MAX_LISTED_KEYS = 3;

  const config = $derived(syncConfig.current);
  const { progress, failure, syncedAt, devices, massDeletion, damagedObjectCount, invalidRowKeys } = $derived(
    syncStatus.current
  );
  const otherDevices = $derived(
    devices.filter(({ id }) => id !== config?.deviceId).toSorted((a, b) => b.lastSeenAt - a.lastSeenAt)
  );
  let isSyncRequested = $state(false);
  const phase = $derived(isSyncRequested ? 'syncing' : getSyncPhase(syncStatus.current));

  function formatElapsedTime(time: number): string {
    const age = formatAge(getNowByMinute() - time);
    return age ? syncText.ago(age) : syncText.justNow;
  }

  async function requestSync() {
    if (isSyncRequested) return;
    isSyncRequested = true;
    await runSyncPass().finally(() => (isSyncRequested = false));
  }

  async function renameDevice(value: string) {
    const name = await showTextDialog({ title: syncText.renameTitle, label: syncText.deviceName, value });
    if (name?.trim()) await updateSyncConfig({ deviceName: name.trim().slice(0, 60) });
  }
</script>

{#if config}
  <div class="panel">
    <div class="row wrap">
      <div class="grow">
        <p class="row phase" aria-live="polite"><PhaseIcon {phase} />{syncText.phases[phase]}</p>
        <p class="muted">{config.storage.url}</p>
        {#if syncedAt}
          <p class="muted" title={formatDate(syncedAt)}>{syncText.lastSynced(formatElapsedTime(syncedAt))}</p>
        {/if}
      </div>
      <button class="button" type="button" onclick={requestSync}>{syncText.syncNow}</button>
    </div>
    {#if progress}
      <div class="field"><TransferProgress {...progress} /></div>
    {:else if failure?.kind === 'unreachable'}
      <p class="callout caution">{syncText.offlineHint(new URL(config.storage.url).host)}</p>
    {:else if failure}
      <Problem {...explainSyncFailure(failure, config.storage)} />
    {/if}
    {#if massDeletion}
      <div class="callout caution row">
        <p class="grow">
          {syncText.massDeletion(massDeletion.sessionUuids.length, massDeletion.deviceNames)}
        </p>
        <button class="button" type="button" onclick={showMassDeletionDialog}>{syncText.review}</button>
      </div>
    {/if}
    {#if config.isKeyUnsaved}
      <div class="callout caution row wrap">
        <p class="grow">{syncText.unsavedKey}</p>
        <button class="button" type="button" onclick={saveRecoveryKey}>{syncText.saveKeyAction}</button>
        <button class="button" type="button" onclick={dismissKeyReminder}>{syncText.keyIsSaved}</button>
      </div>
    {/if}
    {#if damagedObjectCount}<p class="callout caution">{syncText.damaged(damagedObjectCount)}</p>{/if}
    {#if invalidRowKeys}
      <p class="callout caution">
        {syncText.invalidRows(invalidRowKeys.length, invalidRowKeys.slice(0, MAX_LISTED_KEYS).join(', '))}
      </p>
    {/if}
    <div>
      <h3>{syncText.devices}</h3>
      <ul aria-label={syncText.devices}>
        <li class="row">
          <span class="grow">{config.deviceName} <span class="muted">· {syncText.thisDevice}</span></span>
          <button class="quiet-button" type="button" onclick={() => renameDevice(config.deviceName)}>
            {syncText.rename}
          </button>
        </li>
        {#each otherDevices as { id, name, lastSeenAt } (id)}
          <li class="row">
            <span class="grow">{name}</span>
            <span class="muted seen" title={formatDate(lastSeenAt)}>
              {syncText.lastSeen(formatElapsedTime(lastSeenAt))}
            </span>
          </li>
        {/each}
      </ul>
    </div>
    <ProvidersSwitch
      bind:checked={
        () => config.syncsProviders, (syncsProviders) => void updateSyncConfig({ syncsProviders })
      }
    />
    <div class="row wrap">
      <button class="button" type="button" onclick={showPairingDialog}>{syncText.addDevice}</button>
      <button class="button" type="button" onclick={showSetUpDialog}>{syncText.editConnection}</button>
      <button class="button" type="button" onclick={turnOffSync}>{syncText.turnOff}</button>
    </div>
  </div>
{:else if syncConfig.loaded}
  <div class="row wrap">
    <p class="grow muted">{syncText.off}</p>
    <button class="button" type="button" onclick={showSetUpDialog}>{syncText.setUp}</button>
  </div>
{/if}

<style>
  .panel {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 14px;
    overflow-wrap: anywhere;
  }
  .wrap {
    flex-wrap: wrap;
  }
  .wrap > .grow {
    flex-basis: 200px;
  }
  .phase,
  h3 {
    font-size: inherit;
    font-weight: 600;
  }
  ul {
    margin: 4px 0 0;
    padding: 0;
    border-bottom: 1px solid var(--border);
  }
  li {
    min-height: calc(var(--control) + 8px);
    border-top: 1px solid var(--border);
  }
  .seen {
    padding-inline-end: 8px;
  }
</style>
