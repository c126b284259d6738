/** k3s and RKE2 name a member after its node, and add eight hex digits. */
export const nodeInMemberName = (name: string) => name.replace(/-[0-9a-f]{8}$/, "");
