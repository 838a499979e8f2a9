// Gestures in the verifier.
import type { Page } from "@playwright/test";

export const queries = (page: Page) => page.getByRole("list", { name: "Queries" }).getByRole("listitem");
export const query = (page: Page, text: string) => queries(page).filter({ hasText: text });

/** Types a new query and checks it. */
export async function ask(page: Page, formula: string) {
  await page.getByRole("button", { name: "Add a query" }).click();
  await page.getByRole("textbox", { name: "Formula" }).fill(formula);
  await page.keyboard.press("Enter");
  return query(page, formula);
}

/** Builds "must always not all of" these states, and checks it. */
export async function forbid(page: Page, states: string[]) {
  await page.getByRole("button", { name: "From a pattern" }).click();
  await page.getByRole("radio", { name: "Must always" }).check();
  await page.getByLabel("Joined by").selectOption("not all of");
  for (const state of states) await page.getByLabel("Add a state").selectOption(state);
  await page.getByRole("button", { name: "Add and check" }).click();
  return query(page, `not (${states.join(" and ")})`);
}
