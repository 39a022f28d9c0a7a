import { formatCount, formatNumber } from '../i18n/format';
import { createCatalogue } from '../i18n/locale';

export const syncText = createCatalogue(
  {
    title: 'Sync',
    off: 'Off. Sync keeps one history on all your devices through your own WebDAV or S3 storage. Everything is encrypted before it leaves this browser.',
    setUp: 'Set Up Sync...',

    setUpTitle: 'Set Up Sync',
    introduction: 'Your history is encrypted on this device and kept in storage that you provide.',
    storage: 'Storage',
    url: 'URL',
    urlHint: {
      webdav: 'A folder that exists. You can also paste a pairing link here.',
      s3: 'The endpoint, followed by the bucket. You can also paste a pairing link here.'
    },
    invalidUrl: 'That is not an HTTP or HTTPS address.',
    invalidUrlFix: (example: string) => `Enter one such as ${example}, without a user name in it.`,
    plainHttp: 'This address is not HTTPS, so others on the network can capture access to the storage.',
    userName: 'User name',
    accessKeyHint: 'The access key ID.',
    password: 'Password',
    secretKeyHint: 'The secret access key.',
    passwordKept: 'Unchanged',
    region: 'Region',
    regionAutomatic: 'Automatic',
    connect: 'Connect',
    connecting: 'Connecting…',
    back: 'Back',
    recoveryKey: 'Recovery key',
    saveKey:
      'Save this key now, for example in a password manager. It is shown only once. Without it or a device that syncs, nobody can read what is stored.',
    enterKey: (host: string) =>
      `${host} already holds a history. Enter the key that your first device showed. What is in this browser is merged with it, and nothing is erased.`,
    confirmPairing: (url: string) =>
      `This link syncs this browser with “${url}”. Whoever made it can then read your whole history, and get your API keys by switching on provider sync. Join only if it comes from your own device.`,
    sharesProviders:
      'While provider sync is on for any of your devices, this browser’s model providers and API keys are also uploaded, encrypted, and reach all of them.',
    replacesStorage: (host: string) => `This browser then stops syncing with ${host}.`,
    copy: 'Copy',
    download: 'Download',
    copied: 'Copied.',
    downloaded: 'Downloaded.',
    deviceName: 'Device name',
    done: 'Done',
    join: 'Join',
    turnedOn: 'Sync is on.',
    turnedOnWithUnsavedKey: 'Sync is on. You have not copied or downloaded the key.',
    unsavedKey:
      'You have not copied or downloaded the key. If you lose your devices, nothing else can read what is stored.',
    saveKeyAction: 'Download Key',
    keyIsSaved: 'I Have It',
    credentialsSaved: 'The connection was updated.',
    providers: 'Sync model providers and their API keys',
    providersHint:
      'Applies to all your devices, so that a new one can chat at once. The keys are encrypted too.',

    pairingTitle: 'Add a Device',
    pairingSteps: 'Scan the code with the other device, or open the link there.',
    pairingWarning:
      'The code and the link hold your recovery key and your storage credentials. Anyone who sees them can read and change your history.',
    pairingLoopback: (host: string) =>
      `${host} is reachable only from this computer, so the link works only in its other browsers.`,
    qrCode: 'QR code of the pairing link',
    pairingLink: 'Pairing link',
    invalidLink: 'This pairing link is incomplete. Copy it again from your other device.',
    alreadyPaired: 'This browser already syncs with that storage.',

    phases: { upToDate: 'Up to date', syncing: 'Syncing', offline: 'Offline', failed: 'Sync failed' },
    statusButton: (phase: string) => `Sync status: ${phase}`,
    failed: (cause: string) => `Sync failed. ${cause}`,
    lastSynced: (time: string) => `Last synced ${time}`,
    offlineHint: (host: string) =>
      `${host} cannot be reached. Changes are kept here and sync when it is back.`,
    progress: {
      download: (percent: string) => `Receiving your history: ${percent}`,
      upload: (percent: string) => `Uploading your history: ${percent}`
    },
    damaged: (count: number) =>
      `${formatCount(count, 'stored object')} cannot be read. Open Skein on your other devices, so that they upload the data again.`,
    invalidRows: (count: number, keys: string) =>
      `This version of Skein cannot apply ${formatCount(count, 'change')} from another device (${keys}). Update Skein on each device, or make the change again here.`,
    syncNow: 'Sync Now',
    synced: 'Sync is up to date.',
    notSyncedOffline: 'Sync is offline: the storage cannot be reached. Your changes are kept on this device.',
    details: 'Details',
    addDevice: 'Add a Device...',
    editConnection: 'Edit Connection...',
    devices: 'Devices',
    thisDevice: 'This device',
    rename: 'Rename...',
    renameTitle: 'Rename This Device',
    lastSeen: (time: string) => `Last seen ${time}`,
    justNow: 'just now',
    ago: (age: string) => `${age} ago`,
    turnOff: 'Turn Off...',
    turnOffTitle: 'Turn off sync on this device?',
    turnOffWarning:
      'Your history stays in this browser and in the storage, and your other devices keep syncing. To join again, you need the recovery key or a pairing link.',
    turnOffAction: 'Turn Off Sync',
    turnedOff: 'Sync is off on this device.',
    downloadingFiles: (count: number) =>
      `First downloading ${formatCount(count, 'attachment or file version', 'attachments and file versions')} from the storage…`,
    undownloadedTitle: 'Continue without these files?',
    undownloadedWarning: (count: number, host: string) =>
      `${formatCount(count, 'attachment or file version', 'attachments and file versions')} could not be downloaded from ${host}. What is not downloaded stays there, and cannot be opened in this browser.`,
    undownloadedAction: 'Continue Without Them',

    massDeletion: (count: number, devices: string[]) =>
      `${formatCount(count, 'session was', 'sessions were')} deleted on ${devices.join(', ')}.`,
    review: 'Review...',
    massDeletionTitle: 'Delete these sessions here too?',
    massDeletionChoice: 'They are still on this device. If you keep them, they return on every device.',
    moreSessions: (count: number) => `and ${formatNumber(count)} more`,
    keepSessions: 'Keep Them',
    deleteSessions: (count: number) => `Delete ${formatCount(count, 'Session')}`,
    sessionsKept: 'The sessions were kept.',
    sessionsDeleted: 'The sessions were deleted.'
  },
  {
    title: '同步',
    off: '已關閉。同步會透過您自己的 WebDAV 或 S3 儲存空間，讓所有裝置共用同一份歷史紀錄。所有內容在離開這個瀏覽器前都會先加密。',
    setUp: '設定同步...',

    setUpTitle: '設定同步',
    introduction: '歷史紀錄會在這部裝置上加密，再存放到您提供的儲存空間。',
    storage: '儲存空間',
    url: '網址',
    urlHint: {
      webdav: '必須是已存在的資料夾。也可以在這裡貼上配對連結。',
      s3: '端點後面接著儲存貯體名稱。也可以在這裡貼上配對連結。'
    },
    invalidUrl: '這不是 HTTP 或 HTTPS 位址。',
    invalidUrlFix: (example) => `請輸入類似 ${example} 的位址，其中不要包含使用者名稱。`,
    plainHttp: '這個位址不是 HTTPS，網路上的其他人可能取得儲存空間的存取權。',
    userName: '使用者名稱',
    accessKeyHint: '存取金鑰 ID。',
    password: '密碼',
    secretKeyHint: '私密存取金鑰。',
    passwordKept: '不變更',
    region: '區域',
    regionAutomatic: '自動',
    connect: '連線',
    connecting: '正在連線…',
    back: '返回',
    recoveryKey: '復原金鑰',
    saveKey:
      '請立即保存這把金鑰，例如存入密碼管理工具。它只會顯示一次。沒有金鑰或已同步的裝置，任何人都無法讀取儲存的內容。',
    enterKey: (host) =>
      `${host} 已有歷史紀錄。請輸入第一部裝置顯示的金鑰。這個瀏覽器中的內容會與它合併，不會清除任何東西。`,
    confirmPairing: (url) =>
      `這個連結會讓這個瀏覽器與「${url}」同步，建立連結的人將能讀取您的所有歷史紀錄，也能開啟提供者同步來取得您的 API 金鑰。請確定它來自您自己的裝置再加入。`,
    sharesProviders:
      '只要任何一部裝置開啟了提供者同步，這個瀏覽器的模型提供者與 API 金鑰也會加密上傳，並傳到所有裝置。',
    replacesStorage: (host) => `之後這個瀏覽器就不再與 ${host} 同步。`,
    copy: '複製',
    download: '下載',
    copied: '已複製。',
    downloaded: '已下載。',
    deviceName: '裝置名稱',
    done: '完成',
    join: '加入',
    turnedOn: '已開啟同步。',
    turnedOnWithUnsavedKey: '已開啟同步。您尚未複製或下載金鑰。',
    unsavedKey: '您尚未複製或下載金鑰。若遺失所有裝置，就只有它能讀取儲存的內容。',
    saveKeyAction: '下載金鑰',
    keyIsSaved: '我已保存',
    credentialsSaved: '已更新連線。',
    providers: '同步模型提供者及其 API 金鑰',
    providersHint: '適用於您的所有裝置，讓新裝置可以立即聊天。金鑰同樣會加密。',

    pairingTitle: '新增裝置',
    pairingSteps: '請用另一部裝置掃描 QR 碼，或在該裝置上開啟連結。',
    pairingWarning: 'QR 碼與連結含有您的復原金鑰和儲存空間憑證。看到它們的人都能讀取及變更您的歷史紀錄。',
    pairingLoopback: (host) => `只有這部電腦能連到 ${host}，因此連結只適用於這部電腦上的其他瀏覽器。`,
    qrCode: '配對連結的 QR 碼',
    pairingLink: '配對連結',
    invalidLink: '這個配對連結不完整。請從另一部裝置重新複製。',
    alreadyPaired: '這個瀏覽器已經與該儲存空間同步。',

    phases: { upToDate: '已是最新', syncing: '正在同步', offline: '離線', failed: '同步失敗' },
    statusButton: (phase) => `同步狀態：${phase}`,
    failed: (cause) => `同步失敗。${cause}`,
    lastSynced: (time) => `上次同步：${time}`,
    offlineHint: (host) => `無法連線到 ${host}。變更會保留在這裡，恢復連線後就會同步。`,
    progress: {
      download: (percent) => `正在接收歷史紀錄：${percent}`,
      upload: (percent) => `正在上傳歷史紀錄：${percent}`
    },
    damaged: (count) =>
      `有 ${formatNumber(count)} 個已儲存的物件無法讀取。請在其他裝置上開啟 Skein，讓它們重新上傳資料。`,
    invalidRows: (count, keys) =>
      `這個版本的 Skein 無法套用來自其他裝置的 ${formatNumber(count)} 項變更（${keys}）。請更新每部裝置上的 Skein，或在這裡重新變更一次。`,
    syncNow: '立即同步',
    synced: '已同步至最新狀態。',
    notSyncedOffline: '同步目前離線：無法連線到儲存空間。您的變更會保留在這部裝置上。',
    details: '詳細資料',
    addDevice: '新增裝置...',
    editConnection: '編輯連線...',
    devices: '裝置',
    thisDevice: '這部裝置',
    rename: '重新命名...',
    renameTitle: '重新命名這部裝置',
    lastSeen: (time) => `上次上線：${time}`,
    justNow: '剛剛',
    ago: (age) => `${age}前`,
    turnOff: '關閉同步...',
    turnOffTitle: '要關閉這部裝置的同步嗎？',
    turnOffWarning:
      '歷史紀錄會保留在這個瀏覽器與儲存空間中，其他裝置也會繼續同步。若要再次加入，需要復原金鑰或配對連結。',
    turnOffAction: '關閉同步',
    turnedOff: '已關閉這部裝置的同步。',
    downloadingFiles: (count) => `正在先從儲存空間下載 ${formatNumber(count)} 個附件與檔案版本…`,
    undownloadedTitle: '要在缺少這些檔案的情況下繼續嗎？',
    undownloadedWarning: (count, host) =>
      `有 ${formatNumber(count)} 個附件與檔案版本無法從 ${host} 下載。它們會留在該處，且無法在這個瀏覽器中開啟。`,
    undownloadedAction: '仍要繼續',

    massDeletion: (count, devices) =>
      `有 ${formatNumber(count)} 個工作階段已在 ${devices.join('、')} 上刪除。`,
    review: '檢閱...',
    massDeletionTitle: '也要在這裡刪除這些工作階段嗎？',
    massDeletionChoice: '它們仍在這部裝置上。若選擇保留，它們會回到每一部裝置。',
    moreSessions: (count) => `以及其他 ${formatNumber(count)} 個`,
    keepSessions: '保留',
    deleteSessions: (count) => `刪除 ${formatNumber(count)} 個工作階段`,
    sessionsKept: '已保留這些工作階段。',
    sessionsDeleted: '已刪除這些工作階段。'
  }
);
