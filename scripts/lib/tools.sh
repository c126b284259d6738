# Finds or provides each program that the project needs, and links it into .tools/bin.
# Sourced by scripts/setup, with $tools set. Written for bash 3.2, which macOS ships.

azurite_version=3.37.0

say() { echo "setup: $*" >&2; }

# at_least HAVE WANT, for dotted versions.
at_least() { [[ -n $1 && $(printf '%s\n' "$2" "$1" | sort -t. -k1,1n -k2,2n -k3,3n | head -n 1) == "$2" ]]; }
version_of() { "$@" 2>/dev/null | grep -oE '[0-9]+\.[0-9]+\.[0-9]+' | head -n 1; }

# suits NAME FILE: can FILE serve as the program NAME?
suits() {
  [[ -x $2 ]] || return 1
  case $1 in
    node) at_least "$(version_of "$2" --version)" 24.5.0 ;;
    pnpm) [[ $(cd / && COREPACK_ENABLE_NETWORK=0 version_of "$2" --version) == "${pnpm_version%%.*}".* ]] ;;
    etcd) at_least "$(version_of "$2" --version)" 3.5.11 ;;
    etcdctl | etcdutl) at_least "$(version_of "$2" version)" 3.5.11 ;;
    etcd-3.4) [[ $(version_of "$2" --version) == 3.4.* ]] ;;
    nats-server) at_least "$(version_of "$2" --version)" 2.10.23 ;;
    nats-server-2.15) at_least "$(version_of "$2" --version)" 2.15.0 ;;
    azurite) [[ $(readlink -f "$2") == */blob/main.js ]] ;;
    *) true ;;
  esac
}

link() { ln -sfn "$2" "$tools/bin/$1"; }

# from_conda NAME PACKAGE
from_conda() {
  local client prefix=$tools/conda/$1
  client=$(command -v micromamba || command -v mamba || command -v conda) || return 1
  rm -rf "$prefix"
  MAMBA_ROOT_PREFIX=$tools/conda/root "$client" create -q -y -p "$prefix" \
    --override-channels -c conda-forge "$2" >&2 </dev/null || return 1
  link "$1" "$prefix/bin/$1"
}

# private_apt SUITE ARGUMENT...: runs apt-get with state of its own and no hooks, so it needs no root and changes nothing
# outside .tools. Each suite has its own state, so one that cannot be reached holds up no other.
private_apt() {
  local suite=$1 apt=$tools/apt/$1 keyring=/usr/share/keyrings/debian-archive-keyring.gpg mirror
  command -v apt-get >/dev/null && [[ -r $keyring ]] || return 1
  if [[ ${apt_ready-} != *"<$suite>"* ]]; then
    mirror=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
      awk '$1 ~ /^(bookworm|trixie|stable|testing|sid)$/ && !seen++ { print $2 }')
    [[ -n $mirror ]] || return 1
    mkdir -p "$apt/lists/partial" "$apt/empty"
    echo "deb [signed-by=$keyring] $mirror $suite main" >"$apt/sources.list"
    cat >"$apt/apt.conf" <<END
Dir::Etc::SourceList "$apt/sources.list";
Dir::Etc::SourceParts "$apt/empty";
Dir::State::Lists "$apt/lists";
Dir::Cache "$apt";
Acquire::Languages "none";
Acquire::Retries "3";
APT::Sandbox::User "$(id -un)";
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
END
    apt-get -qq -c "$apt/apt.conf" update --error-on=any >&2 || return 1
    apt_ready="${apt_ready-}<$suite>"
  fi
  apt-get -qq -c "$apt/apt.conf" "${@:2}" >&2
}

# from_debian NAME SUITE PACKAGE PATH: unpacks the package instead of installing it, so no service starts.
from_debian() {
  local root=$tools/debian/$2/$3 status=0
  if [[ ! -x $root/$4 ]]; then
    rm -rf "$root" "$root.new"
    mkdir -p "$root.new"
    pushd "$root.new" >/dev/null
    private_apt "$2" download "$3/$2" && dpkg-deb -x ./*.deb files && mv files "$root" || status=1
    popd >/dev/null
    rm -rf "$root.new"
    [[ $status == 0 ]] || return 1
  fi
  link "$1" "$root/$4"
}

# from_npm NAME VERSION PROGRAM [OPTION...]
from_npm() {
  PATH=$(dirname "$(node -p process.execPath)"):$PATH \
    npm install --silent --no-audit --no-fund --prefix "$tools/$1" "${@:4}" "$1@$2" >&2 &&
    link "$1" "$tools/$1/node_modules/.bin/$3"
}

fetch() {
  case $1 in
    node) from_conda node nodejs=24 ;;
    pnpm) from_npm pnpm "$pnpm_version" pnpm ;;
    # Only the blob service: the others would each want a port.
    azurite) from_npm azurite "$azurite_version" azurite-blob --ignore-scripts ;;
    etcd | etcdutl) from_debian "$1" trixie etcd-server "usr/bin/$1" ;;
    etcdctl) from_debian etcdctl trixie etcd-client usr/bin/etcdctl ;;
    etcd-3.4) from_debian etcd-3.4 bookworm etcd-server usr/bin/etcd ;;
    nats-server) from_debian nats-server trixie nats-server usr/sbin/nats-server ;;
    nats-server-2.15) from_debian "$1" sid nats-server usr/sbin/nats-server ;;
    time) from_debian time bookworm time usr/bin/time ;;
    promtool) from_debian promtool trixie promtool usr/bin/promtool ;;
    # It needs shared libraries, so it has to be installed.
    ip) return 1 ;;
    helm) from_conda helm kubernetes-helm ;;
    kubectl) from_conda kubectl kubernetes-client=1.34 ;;
    minio) from_conda minio minio-server ;;
    pzstd) from_conda pzstd zstd ;;
    python3) from_conda python3 python ;;
    weed) from_conda weed seaweedfs ;;
    kube-apiserver | kube-controller-manager) from_conda "$1" kubernetes-server=1.34 ;;
    kubelet | kubeadm) from_conda "$1" kubernetes-node=1.34 ;;
    *) from_conda "$1" "$1" ;;
  esac
}

# advise NAME: what to install by hand, as "what|on Linux|on macOS".
advise() {
  local conda="or install micromamba, and setup will fetch it from conda-forge"
  case $1 in
    ip) echo "ip, of iproute2|apt-get install iproute2|it needs Linux" ;;
    node) echo "Node.js 24.5 or later|install it from nodejs.org, $conda|brew install node" ;;
    pnpm) echo "pnpm $pnpm_version|npm install -g pnpm@$pnpm_version|npm install -g pnpm@$pnpm_version" ;;
    etcd | etcdctl | etcdutl) echo "$1 3.5.11 or later|unpack a release of etcd-io/etcd and put etcd, etcdctl and etcdutl on PATH|brew install etcd" ;;
    etcd-3.4) echo "etcd 3.4|put the etcd of a 3.4 release of etcd-io/etcd on PATH, named etcd-3.4|the same as on Linux" ;;
    nats-server) echo "nats-server 2.10.23 or later|unpack a release of nats-io/nats-server onto PATH|brew install nats-server" ;;
    nats-server-2.15) echo "nats-server 2.15 or later|put such a release of nats-io/nats-server on PATH, named nats-server-2.15|the same as on Linux" ;;
    minio) echo "the MinIO server|put minio on PATH, $conda|brew install minio" ;;
    azurite) echo "Azurite $azurite_version|npm install -g azurite@$azurite_version, and link its azurite-blob as .tools/bin/azurite|the same as on Linux" ;;
    pzstd) echo "pzstd|install your distribution's zstd package, $conda|brew install zstd" ;;
    weed) echo "SeaweedFS|put weed on PATH, $conda|brew install seaweedfs" ;;
    kube-apiserver | kube-controller-manager) echo "$1|put it on PATH, $conda|build it from kubernetes/kubernetes with 'make WHAT=cmd/$1'" ;;
    *) echo "$1|install your distribution's $1 package, $conda|brew install $1" ;;
  esac
}

# provide NAME: keeps the present link, else takes the program from PATH, else fetches it.
provide() {
  local found what linux macos
  [[ -x $tools/bin/$1 ]] && return
  rm -f "$tools/bin/$1"
  while IFS= read -r found; do
    if suits "$1" "$found"; then
      link "$1" "$(cd "$(dirname "$found")" && pwd)/$1"
      return
    fi
  done < <(type -ap "$1")
  say "fetching $1"
  fetch "$1" && suits "$1" "$tools/bin/$1" && return
  rm -f "$tools/bin/$1"
  IFS='|' read -r what linux macos < <(advise "$1")
  say "cannot find or fetch $what. Install it, then run this command again."
  printf '  Linux: %s\n  macOS: %s\n' "$linux" "$macos" >&2
  return 1
}
