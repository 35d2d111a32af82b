# shellcheck shell=bash
# What stands before a page's commands. $CHECKOUT is the source tree.
set -Eeuo pipefail
trap 'echo "line $LINENO failed with status $?: $BASH_COMMAND" >&2' ERR

# CI has make's targets to run for their own sake, so here they need only exist.
make() { command make -C "$CHECKOUT" --dry-run "$@" >/dev/null; }

# The viewer goes on until it is interrupted, which it is as soon as it has printed its address.
throng() {
    if [ "${1:-}" != view ]; then
        command throng "$@"
        return
    fi
    local address process status=0
    mkfifo .address
    BROWSER=true "$(type -P throng)" "$@" >.address &
    process=$!
    read -r address <.address || true
    rm .address
    [ -z "$address" ] || kill "$process"
    wait "$process" || status=$?
    [[ $address == http://* && $status == 143 ]]
}

build/throng() { throng "$@"; }
