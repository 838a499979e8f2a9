// Chooses how a diagram is arranged, and waits for that.
import { useEffect, useState } from "preact/hooks";
import { type ChartLayout, automaticLayout } from "./chartLayout";
import type { Chart } from "./diagrams";
import { hasStoredLayout, storedLayout } from "./storedLayout";

export async function chartLayout(chart: Chart, { isBrief = false, isAutomatic = false }): Promise<ChartLayout> {
  return !isAutomatic && hasStoredLayout(chart) ? storedLayout(chart) : automaticLayout(chart, isBrief);
}

/** What has been arranged last stays until the next is ready. */
export function useArranged<Result>(
  arrange: () => Promise<Result | undefined>,
  inputs: unknown[],
): { arranged?: Result; failure?: string } {
  const [state, setState] = useState<{ arranged?: Result; failure?: string }>({});
  useEffect(() => {
    let isWanted = true;
    arrange().then(
      (arranged) => isWanted && setState({ arranged }),
      (error) => isWanted && setState({ failure: `The diagram cannot be arranged: ${String(error)}` }),
    );
    return () => (isWanted = false);
  }, inputs);
  return state;
}
