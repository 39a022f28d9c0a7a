import { isRecord } from '$lib/model/json';

const defineEnumSetting = <const Value extends string>(fallback: Value, ...others: Value[]) => ({
  fallback,
  choices: [fallback, ...others]
});
const defineBooleanSetting = (fallback: boolean) => ({ fallback, choices: [true, false] });

export const MIN_LIMIT_USD = 0.01;
const defineAmountSetting = (fallback: number) => ({
  fallback,
  choices: [],
  accepts: (value: unknown) => Number.isFinite(value) && (value as number) >= MIN_LIMIT_USD
});

/** Every preference, with its default first. The settings page and its search are built from this. */
export const SETTING_DEFINITIONS = {
  'workbench.colorTheme': defineEnumSetting('system', 'light', 'dark'),
  'workbench.language': defineEnumSetting('system', 'en', 'zh-TW'),
  'workbench.startupEditor': defineEnumSetting('none', 'agentSessionsWelcomePage'),
  'chat.viewSessions.enabled': defineBooleanSetting(true),
  'chat.viewSessions.orientation': defineEnumSetting('sideBySide', 'stacked'),
  'chat.agentsControl.enabled': defineEnumSetting('compact', 'badge', 'hidden'),
  'chat.spendingLimit.enabled': defineBooleanSetting(true),
  'chat.spendingLimit.session': defineAmountSetting(20),
  'chat.spendingLimit.daily': defineAmountSetting(50),
  'chat.generateTitles': defineBooleanSetting(true),
  'chat.suggestRelatedSessions': defineBooleanSetting(true),
  'chat.requestQueuing.defaultAction': defineEnumSetting('steer', 'queue'),
  'chat.notifyWindowOnResponseReceived': defineEnumSetting('windowNotFocused', 'off', 'always'),
  'chat.notifyWindowOnConfirmation': defineEnumSetting('windowNotFocused', 'off', 'always')
};

export type SettingKey = keyof typeof SETTING_DEFINITIONS;
export type Settings = { [Key in SettingKey]: (typeof SETTING_DEFINITIONS)[Key]['fallback'] };

export const SETTING_KEYS = Object.keys(SETTING_DEFINITIONS) as SettingKey[];

const INSTRUCTIONS_KEY = 'chat.instructions';

/** Returns the key of the standing instructions of `workspace`, or of the user's if `workspace` is empty. */
export const getInstructionsKey = (workspace: string): string =>
  workspace ? `${INSTRUCTIONS_KEY}:${workspace}` : INSTRUCTIONS_KEY;

/** Returns the workspace of a key from `getInstructionsKey`, or `undefined` for any other key. */
export const getInstructionsWorkspace = (key: string): string | undefined =>
  key === INSTRUCTIONS_KEY || key.startsWith(`${INSTRUCTIONS_KEY}:`)
    ? key.slice(INSTRUCTIONS_KEY.length + 1)
    : undefined;

/** Begins the key of each preference for one model. */
export const MODEL_PREFERENCE_PREFIX = 'models/';

/** Whether the row `key` is the user's choice, which other devices get too, and not the state of this browser. */
export const isPortableSettingKey = (key: string): boolean =>
  Object.hasOwn(SETTING_DEFINITIONS, key) ||
  getInstructionsWorkspace(key) !== undefined ||
  key.startsWith(MODEL_PREFERENCE_PREFIX);

/** Whether the portable setting `key` can have `value`. False for any other key. */
export function isValidSettingValue(key: string, value: unknown): boolean {
  // `db/settings/modelPreferences.ts` validates the fields as it reads them.
  if (key.startsWith(MODEL_PREFERENCE_PREFIX)) return typeof value === 'boolean' || isRecord(value);
  if (!Object.hasOwn(SETTING_DEFINITIONS, key)) return isPortableSettingKey(key) && typeof value === 'string';
  const definition = SETTING_DEFINITIONS[key as SettingKey];
  return 'accepts' in definition
    ? definition.accepts(value)
    : definition.choices.some((choice) => choice === value);
}

/** Applies `stored` over the defaults. An unrecognized value falls back to the default. */
export function resolveSettings(stored: ReadonlyMap<string, unknown>): Settings {
  const entries = SETTING_KEYS.map((key) => [
    key,
    isValidSettingValue(key, stored.get(key)) ? stored.get(key) : SETTING_DEFINITIONS[key].fallback
  ]);
  return Object.fromEntries(entries) as Settings;
}
