// Opens values that the API server encrypted before storing them.
import { createDecipheriv } from "node:crypto";
import { readSmallFile } from "@etcdward/config";
import { configError, OperatorError } from "@etcdward/contracts";
import { secretbox } from "@noble/ciphers/salsa.js";
import { parse } from "yaml";
import * as z from "zod";

const PREFIX = /^k8s:enc:([a-z]+):v\d+:/;
const [CBC_IV_BYTES, GCM_NONCE_BYTES, GCM_TAG_BYTES, BOX_NONCE_BYTES] = [16, 12, 16, 24];

type Cipher = (secret: Buffer, sealed: Buffer, etcdKey: Buffer) => Buffer;

const CIPHERS = {
  aescbc(secret, sealed) {
    const cipher = createDecipheriv(`aes-${secret.length * 8}-cbc`, secret, sealed.subarray(0, CBC_IV_BYTES));
    return Buffer.concat([cipher.update(sealed.subarray(CBC_IV_BYTES)), cipher.final()]);
  },
  aesgcm(secret, sealed, etcdKey) {
    const name = `aes-${secret.length * 8}-gcm` as "aes-256-gcm";
    const cipher = createDecipheriv(name, secret, sealed.subarray(0, GCM_NONCE_BYTES));
    cipher.setAAD(etcdKey).setAuthTag(sealed.subarray(-GCM_TAG_BYTES));
    return Buffer.concat([cipher.update(sealed.subarray(GCM_NONCE_BYTES, -GCM_TAG_BYTES)), cipher.final()]);
  },
  secretbox: (secret, sealed) =>
    Buffer.from(secretbox(secret, sealed.subarray(0, BOX_NONCE_BYTES)).open(sealed.subarray(BOX_NONCE_BYTES))),
} satisfies Record<string, Cipher>;
const PROVIDERS = Object.keys(CIPHERS) as (keyof typeof CIPHERS)[];

const Keys = z.object({ keys: z.array(z.object({ name: z.string(), secret: z.string() })) }).nullish();
const EncryptionConfiguration = z.object({
  resources: z.array(z.object({ providers: z.array(z.object({ aescbc: Keys, aesgcm: Keys, secretbox: Keys })) })),
});

export interface KeyRing {
  file: string | undefined;
  keys: { prefix: Buffer; secret: Buffer; open: Cipher }[];
}

export function readKeyRing(file: string | undefined): KeyRing {
  if (file === undefined) return { file, keys: [] };
  const text = readSmallFile(file, "kubernetes.encryptionConfig");
  let resources;
  try {
    ({ resources } = EncryptionConfiguration.parse(parse(text, { logLevel: "error", merge: true, uniqueKeys: false })));
  } catch {
    // The parser's own message could quote a key.
    throw configError(
      `kubernetes.encryptionConfig ${file} is not an EncryptionConfiguration: one YAML or JSON document with resources, their providers and named keys`,
      "Give the file that the API server's --encryption-provider-config names.",
    );
  }
  const keys = resources
    .flatMap(({ providers }) => providers)
    .flatMap((provider) =>
      PROVIDERS.flatMap((each) =>
        (provider[each]?.keys ?? []).map(({ name, secret }) => ({
          prefix: Buffer.from(`k8s:enc:${each}:v1:${name}:`),
          secret: Buffer.from(secret, "base64"),
          open: CIPHERS[each],
        })),
      ),
    );
  return { file, keys };
}

export const isEncrypted = (value: Buffer) => PREFIX.test(value.toString("latin1", 0, 32));

/** aescbc cannot tell a wrong key by itself, so a key counts only if `decode` takes what it gives. */
export function decrypt<T>(ring: KeyRing, etcdKey: Buffer, value: Buffer, decode: (plain: Buffer) => T): T {
  const candidates = ring.keys.filter(({ prefix }) => value.subarray(0, prefix.length).equals(prefix));
  for (const { prefix, secret, open } of candidates) {
    let plain;
    try {
      return decode((plain = open(secret, value.subarray(prefix.length), etcdKey)));
    } catch (error) {
      // The other ciphers open only with the right key. If it is not, two resources may each have one of this name.
      if (plain && open !== CIPHERS.aescbc) throw error;
    }
  }
  const [, , provider, , name] = value.toString("utf8", 0, 300).split(":");
  const fail = (reason: string, why: string, remedy: string) => new OperatorError(why, { reason, remedy });
  if (provider === "kms")
    throw fail(
      "EncryptedByKms",
      "encrypted through a KMS plugin, which etcdward cannot ask",
      "Restore the backup into a scratch etcd, and read it through an API server that has the plugin.",
    );
  const encrypted = `encrypted with the ${provider} key ${JSON.stringify(name)}`;
  const remedy =
    "With --encryption-config, give the API server's EncryptionConfiguration, as it was at the time of the backup.";
  if (candidates.length > 0) throw fail("WrongEncryptionKey", `${encrypted}, but not the one in ${ring.file}`, remedy);
  throw fail("NoEncryptionKey", ring.file ? `${encrypted}, which ${ring.file} lacks` : encrypted, remedy);
}
