import { create } from "@bufbuild/protobuf";
import { type Preview, PreviewSchema } from "busbar/v1/protocol_pb";

import type { Edit, Request, Result } from "../net/connection";

const previewed: readonly unknown[] = ["place", "remove", "paste", "move", "link", "unlink"];

/** Asks the server what an edit would do. One question is open at a time, and the latest wins. */
export class Previewer {
  private answer: { question: string; kind: unknown; preview: Preview } | undefined;
  private waiting = false;

  constructor(
    private readonly ask: (request: Request) => Promise<Result>,
    private readonly onAnswer: () => void,
  ) {}

  /** While the pointer moves, it answers for an earlier edit. `revision` is that of the blocks. */
  latest(edit: Edit | undefined, revision: number): Preview | undefined {
    if (!edit || !previewed.includes(edit.edit?.case)) {
      this.answer = undefined;
      return undefined;
    }
    const question = JSON.stringify([edit, revision]);
    if (!this.waiting && this.answer?.question !== question) void this.fetch(question, edit);
    return this.answer?.kind === edit.edit?.case ? this.answer?.preview : undefined;
  }

  private async fetch(question: string, edit: Edit): Promise<void> {
    this.waiting = true;
    const result = await this.ask({ case: "preview", value: { edit } });
    const error = result.case === "error" ? result.value : undefined;
    const preview =
      result.case === "preview" ? result.value : create(PreviewSchema, { result: { error } });
    this.answer = { question, kind: edit.edit?.case, preview };
    this.waiting = false;
    this.onAnswer();
  }
}
