/** Makes a process's clock run off by the number in a file, and follow when that changes. */
export const steerableClock = (file) => {
  const source = `const fs = process.getBuiltinModule("node:fs"), Real = Date;
    let offset = 0;
    const read = () => (offset = Number(fs.readFileSync(${JSON.stringify(file)}, "utf8")));
    read(); fs.watch(${JSON.stringify(file)}, read).unref();
    globalThis.Date = new Proxy(Real, {
      construct: (_, args, target) => Reflect.construct(Real, args.length ? args : [Real.now() + offset], target),
      get: (_, key) => (key === "now" ? () => Real.now() + offset : Real[key]) });`;
  return { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(source)}` };
};
