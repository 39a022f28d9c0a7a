// Accessibility checks on the current state of a page.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect } from './fixtures';

const AXE_SOURCE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const WCAG_TAGS = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];
/** The only rules whose results depend on the theme. */
const COLOR_RULES = ['color-contrast', 'link-in-text-block'];

/** Without `ruleIds`, runs axe's default rules and the `WCAG_TAGS` rules that axe disables by default. */
const findAxeViolations = (page, ruleIds = undefined) =>
  page.evaluate(
    async ([standards, ruleIds]) => {
      const axe = globalThis['axe'];
      const applicableRules = axe.getRules(standards).filter(({ tags }) => !tags.includes('deprecated'));
      const rules = Object.fromEntries(applicableRules.map(({ ruleId }) => [ruleId, { enabled: true }]));
      const options = { resultTypes: ['violations'], preload: false };
      const { violations } = await axe.run({ ...options, ...(ruleIds ? { runOnly: ruleIds } : { rules }) });
      // An open popup may lie over part of a toast, depending on whether the toast has expired yet.
      const isCoveredToast = ({ target, failureSummary }) =>
        failureSummary.includes('partially obscured') && document.querySelector(target[0])?.closest('.toast');
      return violations.flatMap(({ id, nodes }) =>
        nodes
          .filter((node) => !isCoveredToast(node))
          .map(({ html, failureSummary }) => `${id}: ${html.slice(0, 160)} ${failureSummary}`)
      );
    },
    [WCAG_TAGS, ruleIds]
  );

/** Lists controls that are clipped by the viewport or an ancestor and cannot be scrolled into view. */
const findClippedControls = (page) =>
  page.evaluate(() => {
    const isClipped = (control, [start, end, overflow]) => {
      const inner = control.getBoundingClientRect();
      for (let box = control.parentElement; box; box = box.parentElement) {
        const style = getComputedStyle(box);
        if (/auto|scroll/.test(style[overflow]) && box.clientHeight >= 40) return false;
        const outer = box.getBoundingClientRect();
        const overflows = inner[start] < outer[start] - 1 || inner[end] > outer[end] + 1;
        if (style[overflow] !== 'visible' && overflows) return true;
      }
      return false;
    };
    const axes = [
      ['left', 'right', 'overflowX'],
      ['top', 'bottom', 'overflowY']
    ];
    return [...document.querySelectorAll('a, button, input, select, textarea, summary')]
      .filter((control) => control.checkVisibility({ visibilityProperty: true }))
      .filter((control) => axes.some((axis) => isClipped(control, axis)))
      .map((control) => `clipped: ${control.outerHTML.slice(0, 160)}`);
  });

/** Soft-asserts that there are no violations in the light or dark theme. `view` labels the failure. */
export async function auditAccessibility(page, view) {
  if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(AXE_SOURCE);
  const light = [...(await findAxeViolations(page)), ...(await findClippedControls(page))];
  await page.emulateMedia({ colorScheme: 'dark' });
  const dark = await findAxeViolations(page, COLOR_RULES);
  await page.emulateMedia({ colorScheme: 'light' });
  expect.soft({ light, dark }, view).toEqual({ light: [], dark: [] });
}

/** Runs in the page. Stores the tab stops inside `scope` as `globalThis.unvisitedTabStops`, and focuses the first. */
function startTabTraversal(scope) {
  const isSkippedRadio = ({ type, checked }) => type === 'radio' && !checked;
  const tabStops = [
    ...scope.querySelectorAll('a[href], button, input, select, textarea, summary, iframe, [tabindex]')
  ]
    .filter((control) => control.tabIndex >= 0 && !control.matches(':disabled') && !isSkippedRadio(control))
    .filter((control) => control.checkVisibility());
  globalThis.unvisitedTabStops = new Set(tabStops);
  globalThis.focusBeforeTraversal = document.activeElement;
  tabStops[0].focus();
  return tabStops.length;
}

/** Runs in the page. Marks the focused control as visited, and describes it if nothing shows that it has the focus. */
function visitFocusedControl() {
  const control = document.activeElement;
  const isNew = globalThis.unvisitedTabStops.delete(control);
  // A diff draws the outline on an ancestor of its focused content.
  const hasOutline = (element) =>
    !!element && (getComputedStyle(element).outlineStyle !== 'none' || hasOutline(element.parentElement));
  // A text field has a caret, and a frame shows the focus on its own content.
  const showsFocus = control.matches(':read-write, iframe') || hasOutline(control);
  return {
    isDone: !globalThis.unvisitedTabStops.size,
    problem: isNew && !showsFocus ? `no focus outline: ${control.outerHTML.slice(0, 160)}` : []
  };
}

/** A date field and a frame each take several presses of Tab. */
const SPARE_TAB_PRESS_COUNT = 20;

/** Soft-asserts that Tab reaches every control in `scope`, and that each shows its focus. Restores the focus. */
async function auditTabOrder(scope, view) {
  const page = scope.page();
  // After a key press, the browser draws the outline on an element that a script focuses.
  await page.keyboard.press('Shift');
  const tabStopCount = await scope.evaluate(startTabTraversal);
  const problems = [];
  for (let pressCount = 0; pressCount < tabStopCount + SPARE_TAB_PRESS_COUNT; pressCount++) {
    const { isDone, problem } = await page.evaluate(visitFocusedControl);
    problems.push(problem);
    if (isDone) break;
    await page.keyboard.press('Tab');
  }
  const unreached = await page.evaluate(() => {
    globalThis.focusBeforeTraversal.focus();
    return [...globalThis.unvisitedTabStops]
      .filter((control) => control.isConnected)
      .map((control) => `not reached by Tab: ${control.outerHTML.slice(0, 160)}`);
  });
  expect.soft([...problems.flat(), ...unreached], view).toEqual([]);
}

/** Audits the whole page in both themes, and the tab order inside the locator `scope`. */
export async function auditView(scope, view) {
  await expect(scope).toBeVisible();
  await auditAccessibility(scope.page(), view);
  await auditTabOrder(scope, view);
}
