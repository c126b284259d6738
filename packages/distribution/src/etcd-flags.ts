// Reads the values of etcd's own flags, as a distribution passes them on.

/** Of a list of listeners, the one to use from the same host. */
export function nearestUrl(listeners: string | undefined): string | undefined {
  const urls = (listeners ?? "")
    .replaceAll("//0.0.0.0:", "//127.0.0.1:")
    .replaceAll("//[::]:", "//[::1]:")
    .split(",")
    .map((url) => url.trim())
    .filter(Boolean);
  return urls.find((each) => /\/\/(127\.|localhost|\[::1\])/.test(each)) ?? urls[0];
}

/** Zero means etcd's default, and a negative number no quota. */
export const quotaIn = (bytes: string | undefined) => (/^[1-9]\d*$/.test(bytes ?? "") ? bytes : undefined);
