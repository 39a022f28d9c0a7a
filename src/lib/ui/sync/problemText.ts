import type { SyncErrorKind } from '$lib/model/sync';
import { formatDate } from '../i18n/format';
import { createCatalogue } from '../i18n/locale';

interface ProblemContext {
  host: string;
  url: string;
  origin: string;
  isS3: boolean;
}

type ProblemKey = SyncErrorKind | 'localNetwork' | 'mixedContent';

const formatDeviceTime = () => formatDate(Date.now(), { dateStyle: 'medium', timeStyle: 'long' });

export const syncProblemText = createCatalogue<
  Record<ProblemKey, (context: ProblemContext) => [cause: string, fix: string]>
>(
  {
    credentials: ({ host, isS3 }) => [
      `${host} refused these credentials.`,
      isS3
        ? 'The user name is the access key ID, and the password is the secret access key. The key must be allowed to list, read, write and delete.'
        : 'Check the user name and password, and that the account may write. With two-step sign-in, use an app password.'
    ],
    path: ({ url, isS3 }) =>
      isS3
        ? [
            `No bucket was found at ${url}`,
            'Create the bucket, or correct the path. Its name follows the host.'
          ]
        : [
            `No WebDAV folder was found at ${url}`,
            'Create the folder on the server, or correct the path. It must be the WebDAV address, with no redirect.'
          ],
    unreachable: ({ host }) => [
      `No server answers at ${host}.`,
      'Check the address and port, that the server is running, and that this browser trusts its certificate.'
    ],
    localNetwork: ({ host, origin }) => [
      `The browser does not let this site reach ${host}.`,
      `Allow local network access for ${origin} in the browser’s site settings.`
    ],
    mixedContent: ({ host, origin }) => [
      `The browser blocks plain HTTP requests from ${origin}.`,
      `Serve ${host} over HTTPS.`
    ],
    cors: ({ host, origin, isS3 }) => [
      `${host} answers, but does not allow requests from ${origin} (CORS).`,
      isS3
        ? 'Check that the bucket exists, and set this as its CORS configuration:'
        : `The server must allow ${origin} the methods GET, PUT, DELETE, PROPFIND and MKCOL and the headers Authorization, Content-Type and Depth, also in error responses. Many hosted WebDAV services cannot. Start rclone with this option:`
    ],
    clockSkew: ({ host }) => [
      `This device’s clock is too far from that of ${host}.`,
      `It reads ${formatDeviceTime()}. Set the date and time automatically, here and on the server.`
    ],
    storageFull: ({ host }) => [
      `The storage at ${host} is full.`,
      'Free some space or raise the quota there. Your changes are kept on this device until then.'
    ],
    rateLimited: ({ host }) => [`${host} is limiting requests.`, 'Wait a moment. Nothing is lost.'],
    server: ({ host }) => [
      `${host} reported an error.`,
      'Nothing is lost. If it continues, check the server’s log.'
    ],
    invalidKey: () => [
      'That is not a recovery key.',
      'A key starts with AGE-SECRET-KEY-1 and has 74 characters. Check it for a typing error.'
    ],
    wrongKey: () => [
      'That recovery key does not open this storage.',
      'Nothing was changed. Use the key that the first device showed, or a pairing link from a device that syncs.'
    ],
    storageUsed: () => [
      'Another device has just set up this storage.',
      'Go back and connect again, then enter that device’s recovery key.'
    ],
    storageEmpty: ({ url }) => [
      `There is no synced history at ${url}`,
      'Check the address, or set up sync there again.'
    ],
    newerFormat: () => [
      'Another device uses a newer version of Skein.',
      'Update Skein here to receive its changes. Your own changes are still uploaded.'
    ],
    invalidSession: () => [
      'A session on this device has invalid data and cannot be uploaded.',
      'Everything else is synced. Copy what you need from that session, then delete it.'
    ],
    deviceFull: () => [
      'The browser’s storage is full.',
      'Free some space on this device. Sync then continues.'
    ],
    unknown: () => ['An unexpected error occurred.', 'Your history on this device is unchanged.']
  },
  {
    credentials: ({ host, isS3 }) => [
      `${host} 拒絕了這組憑證。`,
      isS3
        ? '使用者名稱是存取金鑰 ID，密碼是私密存取金鑰。金鑰必須有列出、讀取、寫入與刪除的權限。'
        : '請檢查使用者名稱與密碼，並確認帳戶可以寫入。若啟用了兩步驟驗證，請使用應用程式密碼。'
    ],
    path: ({ url, isS3 }) =>
      isS3
        ? [`在 ${url} 找不到儲存貯體`, '請建立儲存貯體，或更正路徑。儲存貯體名稱應接在主機之後。']
        : [
            `在 ${url} 找不到 WebDAV 資料夾`,
            '請在伺服器上建立資料夾，或更正路徑。網址必須是 WebDAV 位址，且不可重新導向。'
          ],
    unreachable: ({ host }) => [
      `${host} 沒有伺服器回應。`,
      '請檢查位址與連接埠、伺服器是否正在執行，以及這個瀏覽器是否信任它的憑證。'
    ],
    localNetwork: ({ host, origin }) => [
      `瀏覽器不允許這個網站連線到 ${host}。`,
      `請在瀏覽器的網站設定中，允許 ${origin} 存取區域網路。`
    ],
    mixedContent: ({ host, origin }) => [
      `瀏覽器會封鎖從 ${origin} 發出的一般 HTTP 要求。`,
      `請讓 ${host} 改用 HTTPS。`
    ],
    cors: ({ host, origin, isS3 }) => [
      `${host} 有回應，但不允許來自 ${origin} 的要求（CORS）。`,
      isS3
        ? '請確認儲存貯體存在，並將它的 CORS 設定改為：'
        : `伺服器必須允許 ${origin} 使用 GET、PUT、DELETE、PROPFIND、MKCOL 方法與 Authorization、Content-Type、Depth 標頭，錯誤回應也一樣。許多代管的 WebDAV 服務做不到。請以這個選項啟動 rclone：`
    ],
    clockSkew: ({ host }) => [
      `這部裝置的時鐘與 ${host} 相差太多。`,
      `目前顯示 ${formatDeviceTime()}。請將這部裝置與伺服器的日期和時間設為自動。`
    ],
    storageFull: ({ host }) => [
      `${host} 的儲存空間已滿。`,
      '請釋出空間或提高配額。在那之前，您的變更會保留在這部裝置上。'
    ],
    rateLimited: ({ host }) => [`${host} 正在限制要求次數。`, '請稍候，資料不會遺失。'],
    server: ({ host }) => [`${host} 回報了錯誤。`, '資料不會遺失。若持續發生，請查看伺服器的記錄。'],
    invalidKey: () => ['這不是復原金鑰。', '金鑰以 AGE-SECRET-KEY-1 開頭，共 74 個字元。請檢查是否打錯。'],
    wrongKey: () => [
      '這把復原金鑰無法開啟這個儲存空間。',
      '沒有任何內容被更動。請使用第一部裝置顯示的金鑰，或已同步裝置提供的配對連結。'
    ],
    storageUsed: () => ['另一部裝置剛設定了這個儲存空間。', '請返回並重新連線，再輸入該裝置的復原金鑰。'],
    storageEmpty: ({ url }) => [`${url} 沒有已同步的歷史紀錄`, '請檢查位址，或在該處重新設定同步。'],
    newerFormat: () => [
      '另一部裝置使用較新版的 Skein。',
      '請更新這裡的 Skein 以接收它的變更。您自己的變更仍會上傳。'
    ],
    invalidSession: () => [
      '這部裝置上有工作階段的資料無效，因此無法上傳。',
      '其餘內容都已同步。請從該工作階段複製需要的內容，再將它刪除。'
    ],
    deviceFull: () => ['瀏覽器的儲存空間已滿。', '請釋出這部裝置的空間，同步就會繼續。'],
    unknown: () => ['發生未預期的錯誤。', '這部裝置上的歷史紀錄未被更動。']
  }
);
