import { create } from "@bufbuild/protobuf";
import type { Client, EditFields } from "busbar";
import { type Preview, PreviewSchema } from "busbar/protocol";

import { messageOf } from "../ui/text";

const previewed: readonly unknown[] = ["place", "remove", "paste", "move", "link", "unlink"];

/** Asks the server what an edit would do. One question is open at a time, and the latest wins. */
export class Previewer {
  private answer: { question: string; kind: unknown; preview: Preview } | undefined;
  private waiting = false;

  constructor(
    private readonly client: Client,
    private readonly onAnswer: () => void,
  ) {}

  /** While the pointer moves, it answers for an earlier edit. `revision` is that of the blocks. */
  latest(edit: EditFields | undefined, revision: number): Preview | undefined {
    if (!edit || !previewed.includes(edit.edit?.case)) {
      this.answer = undefined;
      return undefined;
    }
    const question = JSON.stringify([edit, revision]);
    const mayAsk = !this.waiting && this.client.status.state === "online";
    if (mayAsk && this.answer?.question !== question) void this.fetch(question, edit);
    return this.answer?.kind === edit.edit?.case ? this.answer?.preview : undefined;
  }

  private async fetch(question: string, edit: EditFields): Promise<void> {
    this.waiting = true;
    const preview = await this.client.request("preview", { edit }).catch((error: unknown) => {
      return create(PreviewSchema, { result: { error: { message: messageOf(error) } } });
    });
    this.answer = { question, kind: edit.edit?.case, preview };
    this.waiting = false;
    this.onAnswer();
  }
}
