import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { createInterface } from "node:readline";

import { expect } from "@playwright/test";

import { makeCertificate } from "../../../../sdk/typescript/tests/certificate";
import { test as base } from "./fixtures";

/** nginx cannot tell which free port it took. */
async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

const test = base.extend<{ proxyUrl: string }>({
  proxyUrl: async ({ server }, use, info) => {
    const folder = info.outputPath("nginx");
    const { certificate, key } = makeCertificate(folder);
    const port = await freePort();
    const temporaries = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    writeFileSync(
      `${folder}/nginx.conf`,
      `daemon off; master_process off; pid nginx.pid; error_log stderr notice;
      events {}
      http {
        access_log off;
        ${temporaries.map((name) => `${name}_temp_path temp;`).join(" ")}
        server {
          listen 127.0.0.1:${port} ssl;
          ssl_certificate "${certificate}"; ssl_certificate_key "${key}";
          location / {
            proxy_pass ${server.url};
            proxy_http_version 1.1;
            proxy_set_header Host $http_host;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection upgrade;
            proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
          }
        }
      }`,
    );
    const nginx = spawn("nginx", ["-e", "stderr", "-p", folder, "-c", "nginx.conf"]);
    // It logs its limits once it listens.
    for await (const line of createInterface(nginx.stderr)) if (line.includes("getrlimit")) break;
    await use(`https://127.0.0.1:${port}/`);
    if (nginx.kill()) await once(nginx, "exit");
  },
});

test("behind nginx the page plays over wss, and comes back after a restart", async ({
  proxyUrl,
  visit,
  server,
}) => {
  const alice = await visit(proxyUrl, { ignoreHTTPSErrors: true });
  await alice.join("alice");
  await expect(alice.page.getByRole("banner")).toContainText("builder");
  await alice.use("Generator", [0, 0]);
  await alice.expectTooltip([0, 0], "Generator");

  const socket = alice.page.waitForEvent("websocket");
  await server.stop();
  await alice.use("Lamp", [1, 0]);
  await server.start();
  await alice.expectLit([1, 0]);
  expect((await socket).url()).toBe(`${proxyUrl.replace("https", "wss")}ws`);
});
