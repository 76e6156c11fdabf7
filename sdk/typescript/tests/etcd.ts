import { spawn } from "node:child_process";
import { once } from "node:events";

// etcd cannot tell which free port it took, so each process has a loopback address of its own.
const id = process.pid;
const address = `127.${64 + (id >> 16)}.${(id >> 8) & 255}.${id & 255}`;
export const etcdUrl = `http://${address}:23790`;

export async function startEtcd(data: string): Promise<{ stop(): Promise<void> }> {
  const etcd = spawn(
    "etcd",
    [
      `--data-dir=${data}`,
      `--listen-client-urls=${etcdUrl}`,
      `--advertise-client-urls=${etcdUrl}`,
      `--listen-peer-urls=http://${address}:23800`,
    ],
    { stdio: "ignore" },
  );
  await once(etcd, "spawn");
  return {
    async stop() {
      etcd.kill("SIGKILL");
      await once(etcd, "close");
    },
  };
}
