import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";

/** Makes a certificate for 127.0.0.1 that signs itself, and gives the paths of its two files. */
export function makeCertificate(folder: string): { certificate: string; key: string } {
  const [certificate, key] = [join(folder, "certificate.pem"), join(folder, "key.pem")];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1";
  const names = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"];
  mkdirSync(folder, { recursive: true });
  execFileSync("openssl", [...request.split(" "), ...names, "-out", certificate, "-keyout", key], {
    stdio: "ignore",
  });
  return { certificate, key };
}
