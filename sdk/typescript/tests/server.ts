import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

const program = process.env.BUSBAR_PROGRAM ?? "../../build/release/bin/busbar";

interface Answer {
  ok: boolean;
  value?: unknown;
  error?: string;
}

/** A real server on free loopback ports, with its console. */
export class Server {
  /** Of the page. */
  url = "";
  port = 0;
  private process: ChildProcessWithoutNullStreams | undefined;
  private answers: AsyncIterator<string> | undefined;

  constructor(
    private readonly data: string,
    private readonly flags: string[],
  ) {}

  get tcpUrl(): string {
    return `tcp://127.0.0.1:${this.port}`;
  }

  /** A second start takes the ports of the first. */
  async start(): Promise<void> {
    const ports = [
      "--port",
      String(this.port),
      "--http-port",
      this.url ? new URL(this.url).port : "0",
    ];
    const flags = ["--json", "--data", this.data, ...ports];
    const child = (this.process = spawn(program, ["serve", ...flags, ...this.flags]));
    this.answers = createInterface(child.stdout)[Symbol.asyncIterator]();
    this.url = await new Promise((resolve, reject) => {
      let log = "";
      createInterface(child.stderr).on("line", (line) => {
        log += `${line}\n`;
        this.port ||= Number(/listening on [\d.]+:(\d+)/.exec(line)?.[1] ?? 0);
        const url = /https?:\/\/[\d.:]+\/?/.exec(line)?.[0];
        if (url) resolve(url);
      });
      child.on("error", reject).on("close", () => reject(new Error(`the server ended:\n${log}`)));
    });
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    const child = this.process;
    if (child?.kill(signal)) await once(child, "close");
  }

  /** Gives the value of the last line. */
  async run(...lines: string[]): Promise<unknown> {
    let value: unknown;
    for (const line of lines) {
      this.process?.stdin.write(`${line}\n`);
      const answer = JSON.parse(String((await this.answers?.next())?.value)) as Answer;
      if (!answer.ok) throw new Error(`${line}: ${answer.error ?? ""}`);
      value = answer.value;
    }
    return value;
  }
}
