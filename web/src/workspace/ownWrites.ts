// Lets a form tell its own changes of a document from those of others.
import { useState } from "preact/hooks";
import { complain } from "../ui/overlays";
import type { Document } from "./document";

class OwnWrites {
  private written?: string;
  private pending = 0;

  /** Whether what the form holds is at least as new as this text. */
  cover(text: string): boolean {
    return this.pending > 0 || this.written === text;
  }

  forget(): void {
    this.written = undefined;
  }

  track(document: Document, write: Promise<unknown>): void {
    this.pending++;
    write.catch(complain).finally(() => {
      this.written = document.text.peek();
      this.pending--;
    });
  }
}

export function useOwnWrites(): OwnWrites {
  return useState(() => new OwnWrites())[0];
}
