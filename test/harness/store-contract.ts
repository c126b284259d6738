// What every ObjectStore must do. A backend or a fake is run through it by calling `storeContract` in a `describe`.
import { createHash, hash } from "node:crypto";
import { expect, test } from "vitest";

const { signal } = new AbortController();
const TEXT = { contentType: "text/plain" };
export const [SMALL, LARGE] = [1000, 9_000_000];

export const bytesOf = (size, seed = "a") => createHash("shake256", { outputLength: size }).update(seed).digest();

/** An Upload that records what it is told in `events`, and spoils each piece that is released, as reuse would. */
export function uploadOf(bytes, changes = {}) {
  const events = [];
  return {
    events,
    size: bytes.length,
    contentType: "application/octet-stream",
    async *pieces(pieceBytes) {
      for (let at = 0; at < bytes.length; at += pieceBytes) {
        const piece = Buffer.from(bytes.subarray(at, at + pieceBytes));
        yield { bytes: piece, release: () => piece.fill(0) };
      }
      await changes.atEnd?.();
    },
    isStillWanted: async () => true,
    onOpen: async (id) => void events.push({ open: id }),
    onClosed: async () => void events.push("closed"),
    ...changes,
  };
}

export const listed = async (store, prefix = "", options = {}) =>
  (await Array.fromAsync(store.list(prefix, signal, options))).flat();

export async function contentOf(store, object, offset = 0) {
  const chunks = [];
  await store.readFrom(object, offset, async (chunk) => void chunks.push(chunk), signal);
  return Buffer.concat(chunks);
}

/**
 * `open()` gives a new, empty store. `keepsLabels` is false where there is no metadata, and `isAtomic` where the
 * storage cannot choose between two writers at the same moment.
 */
export function storeContract(open, { keepsLabels = true, isAtomic = true } = {}) {
  const keysIn = async (...call) => (await listed(...call)).map(({ key }) => key);
  const put = (store, key, text) => store.put(key, Buffer.from(text), TEXT, signal);
  const digestAt = async (store, key) => hash("sha256", await contentOf(store, await store.head(key, signal)));

  test("what is not there is not found, and removing it is no failure", async () => {
    const store = await open();
    expect(await Array.fromAsync(store.list("no/such/", signal))).toEqual([[]]);
    expect(await store.head("no/such", signal)).toBeUndefined();
    expect(await store.readText("no/such", 10, signal)).toBeUndefined();
    expect(await store.remove("no/such", signal)).toEqual({ hidden: false });
    await store.abortLeftovers("no/such", undefined, signal);
  });

  test("a small object is written, described alike everywhere, replaced and removed", async () => {
    const store = await open();
    const key = "a b/é+/.metadata/n (1)!*'&=%41.json";
    await put(store, key, "first");
    const [first] = await listed(store, "a b/é+/.metadata/");
    expect(first).toEqual({ key, size: 5, storedAtMs: expect.any(Number), etag: expect.stringMatching(/./) });
    expect(Math.abs(first.storedAtMs - store.nowMs())).toBeLessThan(30_000);
    expect(await store.head(key, signal)).toMatchObject({ key, size: 5, etag: first.etag, lockedUntilMs: undefined });
    expect(await store.readText(key, 3, signal)).toEqual({ text: "fir", etag: first.etag });
    expect(await store.head("a b/é+", signal)).toBeUndefined();

    await put(store, key, "other");
    expect(await store.readText(key, 100, signal)).toEqual({
      text: "other",
      etag: expect.toSatisfy((etag) => etag !== first.etag),
    });
    const refusal = { reason: "StoreRefused", message: expect.stringContaining("replaced or deleted") };
    await expect(contentOf(store, first)).rejects.toMatchObject(refusal);
    expect(await store.remove(key, signal)).toEqual({ hidden: false });
    await expect(contentOf(store, first)).rejects.toMatchObject(refusal);
    expect(await keysIn(store, "", { recursive: true })).toEqual([]);
  });

  test("a reader's own failure is not taken for the store's", async () => {
    const store = await open();
    await put(store, "key", "text");
    const full = new Error("this disk is full");
    await expect(store.readFrom(await store.head("key", signal), 0, () => Promise.reject(full), signal)).rejects.toBe(
      full,
    );
  });

  test("a listing follows every page, and goes into folders only when asked", async () => {
    const store = await open();
    const own = ["prod/1", "prod/2", "prod/3", "prod/4", "prod/5"];
    for (const key of [...own, "prod/.metadata/1", "prod-2/1", "top"]) await put(store, key, "x");
    const pages = await Array.fromAsync(store.list("prod/", signal, { pageSize: 2 }));
    expect(pages.flat().map(({ key }) => key)).toEqual(own);
    expect(Math.max(...pages.map((page) => page.length))).toBe(2);
    expect((await keysIn(store, "prod/", { recursive: true })).sort()).toEqual(["prod/.metadata/1", ...own]);
    expect(await keysIn(store, "prod/3")).toEqual(["prod/3"]);
    expect(await keysIn(store, "")).toEqual(["top"]);
  });

  test("putIfAbsent leaves an object as it is", async () => {
    const store = await open();
    const write = (text) => store.putIfAbsent("key", Buffer.from(text), TEXT, signal);
    expect([await write("first"), await write("second")]).toEqual([true, false]);
    expect(await store.readText("key", 100, signal)).toMatchObject({ text: "first" });
  });

  if (isAtomic) {
    test("of several writers at once, one wins", async () => {
      const store = await open();
      const texts = ["a", "b", "c", "d"];
      const won = await Promise.all(texts.map((text) => store.putIfAbsent("key", Buffer.from(text), TEXT, signal)));
      expect(texts.filter((_, index) => won[index])).toEqual([(await store.readText("key", 9, signal)).text]);
    });
  }

  test.each([0, SMALL, LARGE])("a file of %d bytes is created once, and read from any offset", async (size) => {
    const store = await open();
    const [bytes, metadata] = [bytesOf(size), { "etcdward-sha256": "abc", "k3s-node-name": "cp-1" }];
    const upload = uploadOf(bytes, { metadata });
    expect(await store.create("prod/file", upload, signal)).toBe("created");
    expect(upload.events.at(-1) ?? "closed").toBe("closed");
    expect(await store.create("prod/file", uploadOf(bytesOf(size + 1, "b")), signal)).toBe("exists");
    const object = await store.head("prod/file", signal);
    expect([object.size, object.metadata]).toEqual([size, keepsLabels ? metadata : undefined]);
    for (const offset of [0, Math.floor(size * 0.9), size])
      expect(hash("sha256", await contentOf(store, object, offset))).toBe(hash("sha256", bytes.subarray(offset)));
  });

  test.each([SMALL, LARGE])("an object that appears while %d bytes are on their way stays", async (size) => {
    const store = await open();
    const upload = uploadOf(bytesOf(size), { atEnd: () => put(store, "file", "theirs") });
    expect(await store.create("file", upload, signal)).toBe("exists");
    expect(await digestAt(store, "file")).toBe(hash("sha256", "theirs"));
  });

  test.each([SMALL, LARGE])("%d bytes that turn out wrong at their end never appear", async (size) => {
    const store = await open();
    const damage = new Error("not the right bytes");
    const upload = uploadOf(bytesOf(size), { atEnd: () => Promise.reject(damage) });
    await expect(store.create("file", upload, signal)).rejects.toBe(damage);
    expect(upload.events.at(-1) ?? "closed").toBe("closed");
    expect(await keysIn(store, "", { recursive: true })).toEqual([]);
  });

  test("an upload is unseen on its way, and can be given up", async () => {
    const store = await open();
    let seen;
    const isStillWanted = async () => {
      seen = [await keysIn(store, ""), await store.head("file", signal)];
      return false;
    };
    expect(await store.create("file", uploadOf(bytesOf(LARGE), { isStillWanted }), signal)).toBe("unwanted");
    expect([seen, await keysIn(store, "")]).toEqual([[[], undefined], []]);
  });

  test("an interrupted upload fails with the signal's reason, and can be made again", async () => {
    const store = await open();
    const [stop, reason, bytes] = [new AbortController(), new Error("stop"), bytesOf(LARGE)];
    const upload = uploadOf(bytes, { atEnd: () => stop.abort(reason) });
    await expect(store.create("file", upload, stop.signal)).rejects.toBe(reason);
    await expect(store.head("file", stop.signal)).rejects.toBe(reason);
    expect(await store.create("file", uploadOf(bytes), signal)).toBe("created");
    await store.abortLeftovers("file", undefined, signal);
    expect(await digestAt(store, "file")).toBe(hash("sha256", bytes));
  });

  test("the permission trials pass, and leave nothing", async () => {
    const store = await open();
    const trials = await Array.fromAsync(store.tryPermissions("prod/", "cp-1", signal));
    expect(trials.length).toBeGreaterThanOrEqual(4);
    expect(trials.flatMap(({ error }) => (error ? (error.reason ?? error) : []))).toEqual(
      isAtomic ? [] : ["NoConditionalWrites"],
    );
    expect(await keysIn(store, "", { recursive: true })).toEqual([]);
  });
}
