// The commands and their flags. Only commander is loaded here, so that --help is quick; each command loads its own code.
import { Argument, Command, CommanderError, Option } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { EXIT, type ExitCode } from "./exit-codes.ts";
import { SETTING_FLAGS } from "./flags.ts";
import type { CommandModule } from "./invocation.ts";

const repeatable = (value: string, before: string[] = []) => [...before, value];
const dryRun = () => new Option("--dry-run", "show what would happen, and change nothing");
const timeline = () => new Option("--timeline <id>", "which timeline to use, if several have that moment");

const selecting = (command: Command) =>
  command
    .option("-n, --namespace <name>", "only this namespace")
    .option("-A, --all-namespaces", "every namespace")
    .option("-l, --selector <labels>", "only objects with these labels, as in app=web")
    .option("--prefix <prefix>", "for plain etcd: the keys that start like this, instead of objects")
    .addOption(timeline());

function addCommonOptions(program: Command) {
  program
    .option("--config <file>", "the configuration file (else ETCDWARD_CONFIG, else /etc/etcdward/config.yaml)")
    .option("--json", "print JSON, as -o json does")
    .addOption(
      new Option("-o, --output <format>", "how to print results; html is for report").choices([
        "table",
        "json",
        "yaml",
        "html",
      ]),
    )
    .option("--direct", "work on the local member, its folder and the destinations, without the bus");
  for (const [flag, value, key, alias] of SETTING_FLAGS) {
    program.option(`${alias ? `--${alias}, ` : ""}--${flag} <${value}>`, `sets ${key}`);
  }
}

export function buildProgram(
  execute: (load: () => Promise<CommandModule<never>>, command: Command) => Promise<void>,
): Command {
  const program = new Command("etcdward")
    .description("Keeps an etcd cluster backed up, compact and truthfully monitored.")
    .version(manifest.version)
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError() {} })
    .addHelpText(
      "after",
      "\nExit codes: 0 done, 1 failed, 2 bad usage or configuration, 3 a problem found or done in part, 130 interrupted.",
    );
  addCommonOptions(program);
  const add = (usage: string, summary: string, load: () => Promise<CommandModule<never>>, parent = program) => {
    const command = parent.command(usage).description(summary);
    return command.action(() => execute(load, command));
  };

  add("save", "take a snapshot on every node at once", () => import("./commands/save.ts"))
    .option("--series <name>", "the series to file it under", "on-demand")
    .option("--node <name>", "only this node; can be repeated", repeatable)
    .option("--request-id <id>", "a repeated id returns the first answer and takes no second snapshot")
    .option("--force", "save even while earlier snapshots of the series cannot be uploaded")
    .option("--timeout <duration>", "stop waiting after this long; by default, wait while the nodes show signs of life")
    .addOption(dryRun());
  add(
    "list [url]",
    "list snapshots, oldest first; with an s3://, azure:// or file:// URL, all below it",
    () => import("./commands/list.ts"),
  )
    .alias("ls")
    .option("--latest", "only the newest sound snapshot that can be reached")
    .option("--series <name>", "only this series")
    .option("--node <name>", "only this node's; can be repeated", repeatable)
    .option("--since <time>", "only those taken since 2h or 7d ago, or since a date")
    .option("--before <time>", "only those taken before then")
    .option("--pinned", "only pinned ones")
    .option("--all", "also the files that do not look like snapshots");
  add("delete <name...>", "delete every copy of the snapshots named", () => import("./commands/change.ts"))
    .option("--force", "even while a destination cannot be read, or refuses; never a pinned one")
    .addOption(dryRun());
  add("pin <name...>", "protect snapshots from retention and from delete", () => import("./commands/change.ts"))
    .option("--reason <text>", "why, for `list` to show")
    .option("--point", "also the other nodes' snapshots of the same restore point")
    .addOption(dryRun());
  add("unpin <name...>", "end that protection", () => import("./commands/change.ts"))
    .option("--point", "also the other nodes' snapshots of the same restore point")
    .addOption(dryRun());
  add("copy [name...]", "give a destination what it lacks or holds damaged", () => import("./commands/copy.ts"))
    .requiredOption("--to <destination>", "the destination's name")
    .option("--from <destination>", "only from this destination, or from local")
    .option("--unencrypted", "also files that are not encrypted, although encryption.recipients is set")
    .addOption(dryRun());
  add("prune", "apply the retention policy now", () => import("./commands/prune.ts"))
    .option("--series <name>", "prune this series instead of the scheduled one")
    .addOption(dryRun());
  add("adopt", "put another tool's snapshots under the retention policy", () => import("./commands/adopt.ts"))
    .requiredOption("--series <name>", "the start of their names, such as etcd-snapshot")
    .option("--cluster-id <uid>", "which cluster's snapshots to adopt, where several k3s clusters share the folder")
    .addOption(dryRun());
  add("reconcile", "bring the inventory in line with storage now", () => import("./commands/reconcile.ts")).addOption(
    dryRun(),
  );
  add("events", "print the stored events", () => import("./commands/events.ts"))
    .option("--since <duration>", "only those of the last 10m, 2h, 7d…")
    .option("-f, --follow", "keep printing new ones");
  add(
    "report",
    "saves, failures, gaps, drills, deletions, keys and locks, from the destinations alone; -o html makes one page",
    () => import("./commands/report.ts"),
  ).option("--since <time>", "since 30d ago, or since a date; by default, all of `history`");
  add(
    "verify <ref>",
    "check a snapshot end to end: a name, a path, a URL, latest, or a moment such as @10m",
    () => import("./commands/verify.ts"),
  )
    .option("--drill", "also boot it in a scratch etcd, and store the result")
    .addOption(timeline())
    .addOption(dryRun());
  add("inspect <ref>", "look inside a snapshot, without etcd", () => import("./commands/verify.ts")).addOption(
    timeline(),
  );
  add("timeline [url]", "show the moments that continuous backup can restore", () => import("./commands/timeline.ts"));
  add("fetch <ref> <file>", "write a plain, verified etcd snapshot file", () => import("./commands/fetch.ts"))
    .addOption(timeline())
    .addOption(dryRun());
  add(
    "restore <ref>",
    "build a new etcd data directory; with --distribution, prepare the restore and print each node's steps",
    () => import("./commands/restore.ts"),
  )
    .option("--data-dir <dir>", "a new or empty folder; with --distribution, k3s's or RKE2's own data-dir")
    .option("--wal-dir <dir>", "a new or empty folder for etcd's log, if etcd runs with that flag")
    .option("--skip-hash-check", "take a file whose checksum is missing or wrong, such as a copy of member/snap/db")
    .option("--token-file <file>", "for k3s and RKE2: the server token to check")
    .option("--file <file>", "for k3s, RKE2 and Talos: where to write the plain file")
    .option("--name <name>", "this member's name")
    .option("--initial-cluster <members>", "every member, as NAME=PEER_URL,…")
    .option("--initial-advertise-peer-urls <urls>", "this member's peer URLs")
    .option("--initial-cluster-token <token>", "the same on every member")
    .option(
      "--bump-revision <count>",
      "raise the revision by this much (default for Kubernetes data: above every known revision)",
    )
    .option("--no-bump-revision", "keep the snapshot's revision")
    .option("--mark-compacted", "mark the raised revision compacted, which a bump always does")
    .addOption(timeline())
    .addOption(dryRun());
  selecting(
    add(
      "get <ref> [kind...]",
      "show the Kubernetes objects in a backup, as kubectl get does",
      () => import("./commands/get.ts"),
    ),
  ).option("--show-secrets", "also the values of Secrets");
  selecting(
    add(
      "diff <ref> <other> [kind...]",
      "show how the objects of two backups differ",
      () => import("./commands/diff.ts"),
    ),
  )
    .option("--all", "also Leases and Events")
    .option("--show-secrets", "also the values of Secrets");
  selecting(
    add(
      "changes [ref] [kind...]",
      "show what changed and when, from the recording or from a snapshot's own history",
      () => import("./commands/changes.ts"),
    ),
  )
    .option("--since <time>", "since 10m ago, or since a date; by default, the recording's last hour")
    .option("--until <time>", "until then")
    .option("--deleted", "only deletions")
    .option("--all", "also Leases and Events, and each object of a deleted namespace");
  selecting(
    add(
      "recover <ref> [kind...]",
      "create the objects of a backup that the cluster lacks",
      () => import("./commands/recover.ts"),
    ),
  )
    .option("--before-deletion", "go back to just before the selection's last deletion began")
    .option("--into <namespace>", "create them in another namespace")
    .option("--to-dir <dir>", "write manifests into a new folder instead")
    .option("--kubeconfig <file>", "as for kubectl")
    .option("--context <name>", "as for kubectl")
    .option("--timeout <duration>", "how long to wait for a deletion to end, or for a CRD to be served", "1m")
    .option("--show-secrets", "also all that the API server says when it refuses a Secret")
    .addOption(dryRun());
  add(
    "status",
    "show the open problems, the members and how fresh the backups are",
    () => import("./commands/status.ts"),
  );
  add(
    "acknowledge <id>",
    "close a problem that cannot end by itself, such as data-lost",
    () => import("./commands/acknowledge.ts"),
  ).addOption(dryRun());
  add("notify", "try the receivers of notifications", () => import("./commands/notify.ts"))
    .requiredOption("--test", "send a test message to each")
    .addOption(dryRun());
  add(
    "kit",
    "print one page to file away, with all that a restore needs but the secrets",
    () => import("./commands/kit.ts"),
  );
  const member = program.command("member").description("check whether a node can be lost, or replace its dead member");
  add("check <node>", "is it safe to lose this node?", () => import("./commands/member-check.ts"), member);
  add(
    "replace <node>",
    "take a snapshot, remove the dead member, add a learner, and promote it",
    () => import("./commands/member-replace.ts"),
    member,
  )
    .option(
      "--peer-url <url>",
      "the new member's peer URL; needed if it has changed, or the old member is already removed",
    )
    .option("--yes", "do not ask before the first change")
    .option("--timeout <duration>", "how long to wait for the new member", "30m")
    .addOption(dryRun());
  add("forget <node>", "stop expecting a node that has left", () => import("./commands/forget.ts")).addOption(dryRun());
  add("defrag", "defragment the members, one at a time and the leader last", () => import("./commands/defrag.ts"))
    .option("--node <name>", "only this node; can be repeated", repeatable)
    .option("--force", "ignore the size thresholds, but not the safety checks")
    .option("--compact", "first discard all history")
    .option("--release <node>", "end the turn of a node whose agent is gone")
    .addOption(dryRun());
  add("serve", "run a service until it is stopped", () => import("./commands/serve.ts"))
    .addArgument(new Argument("<service>").choices(["agent", "reconciler", "health", "standalone"]))
    .option("--node <name>", "sets node");
  add(
    "doctor",
    "try etcd, the disk, the bus and each destination's permissions",
    () => import("./commands/doctor.ts"),
  ).addOption(new Option("--role <role>", "require only what this service needs").choices(["agent", "reconciler"]));
  add("config", "print the effective settings, each with its source", () => import("./commands/config.ts"))
    .option("--node <name>", "sets node")
    .addOption(
      new Option("--from <distribution>", "print its configuration as etcdward's instead").choices(["k3s", "rke2"]),
    )
    .option("--show-secrets", "with --from: include the S3 keys");
  program.command("etcd-snapshot").description("k3s's and RKE2's command: save, ls, delete, prune");
  add(
    "probes <file>",
    "check the probes of an etcd manifest; - reads standard input",
    () => import("./commands/probes.ts"),
  ).option("--fix", "print the manifest corrected; the file is not changed");
  add("version", "print the version", () => import("./commands/version.ts"));
  return program;
}

export async function runProgram(args: string[]): Promise<ExitCode> {
  let exitCode: ExitCode = EXIT.done;
  const program = buildProgram(async (load, command) => {
    const [{ invoke }, module] = await Promise.all([import("./invocation.ts"), load()]);
    exitCode = await invoke(module, command);
  });
  // Its flags follow Go's rules, and some clash with ours, so it reads them itself.
  const takesValue = (arg = "") =>
    program.options.some(({ long, short, required }) => required && [long, short].includes(arg));
  const [first, second] = args.filter((arg, index) => !arg.startsWith("-") && !takesValue(args[index - 1]));
  if (first === "etcd-snapshot" || (first === "help" && second === "etcd-snapshot"))
    return (await import("./etcd-snapshot/main.ts")).runEtcdSnapshot(first === "help" ? ["--help"] : args);
  try {
    await program.parseAsync(args, { from: "user" });
    return exitCode;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return EXIT.done;
    const { reportBadUsage } = await import("./invocation.ts");
    return reportBadUsage(error.code === "commander.help" ? "no command was given" : error.message, args);
  }
}
